"""The best of all assignments, without a list of them. Each target adds its own term to a sum.

Put any price on a resource, and let each target take the better of its two states at that price.
That bounds the sum, and the gain of the last target covered or the first one left makes it exact.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from certify.formulas.attack import lagrangian
from certify.formulas.coverage import net_of_price, priced_sum
from certify.formulas.ranges import widest_lead
from certify.kernel.interval import REAL
from certify.model.coverage import CoverageGame, CoverageInstance
from certify.model.game import Matrix
from certify.model.numbers import as_integers

Terms = Sequence[Sequence[int]]  # what each target adds if it is covered, and if it is not


class Sums:
    def __init__(self, terms: Terms, resources: int) -> None:
        gains = sorted((covered - uncovered for covered, uncovered in terms), reverse=True)
        self.resources = resources
        self.nets = {
            price: [net_of_price(covered, uncovered, price, REAL) for covered, uncovered in terms]
            for price in (gains[resources - 1], gains[resources])
        }
        self.totals = {price: sum(nets) for price, nets in self.nets.items()}

    def most(self) -> int:
        return int(min(priced_sum(self.resources, *each) for each in self.totals.items()))

    def most_of_others(self, target: int) -> Iterator[int]:
        """The most that the other targets add if this one is covered, and if it is not."""
        for left in (self.resources - 1, self.resources):
            yield min(
                priced_sum(left, price, total - self.nets[price][target])
                for price, total in self.totals.items()
            )


def with_best_sum(own: Terms, terms: Terms, resources: int) -> Iterator[tuple[int, int]]:
    """For each target and state: its entry of `own`, and the most that the terms then sum to."""
    sums = Sums(terms, resources)
    for target in range(len(terms)):
        for state, others in enumerate(sums.most_of_others(target)):
            yield own[target][state], terms[target][state] + others


def extreme_average(payoffs: Matrix, resources: int, sign: int) -> Fraction:
    """The most of the mean payoff over all targets, or with a sign of −1 the least."""
    terms = [[sign * payoff for payoff in column] for column in payoffs.columns]
    return Fraction(sign * Sums(terms, resources).most(), len(terms) * payoffs.denominator)


def _negated_blend(game: CoverageGame, weights: Mapping[int, Fraction]) -> tuple[Sums, int]:
    """−Σ_k y_k·U_F(i, k), with its denominator."""
    shares, common = as_integers(weights.get(target, Fraction(0)) for target in range(game.n))
    pairs = zip(shares, game.follower.columns, strict=True)
    terms = [[-share * reward for reward in column] for share, column in pairs]
    return Sums(terms, game.resources), common * game.follower.denominator


def least_blend(game: CoverageGame, weights: Mapping[int, Fraction]) -> Fraction:
    """The least that a mixture of the follower's actions earns."""
    sums, denominator = _negated_blend(game, weights)
    return Fraction(-sums.most(), denominator)


def best_with_advantage(
    instance: CoverageInstance, actions: Sequence[int], weights: Mapping[int, Fraction]
) -> Fraction:
    """The most of U_L(i, j) + Σ_k λ_k·(U_F(i, j) − U_F(i, k)), over assignments and these j."""
    upper, total = instance.upper, sum(weights.values())
    sums, denominator = _negated_blend(instance.lower, weights)
    return max(
        Fraction(
            lagrangian(
                upper.leader.at(state, j),
                1,
                widest_lead(
                    total - weights.get(j, 0),
                    upper.follower.at(state, j),
                    Fraction(-others, denominator),
                ),
            )
        )
        for j in actions
        for state, others in enumerate(sums.most_of_others(j))
    )


def least_best_reward(game: CoverageGame) -> Fraction:
    """The least that one assignment leaves to the follower's best action."""
    rewards = game.follower
    covered, uncovered = (sorted(row, reverse=True) for row in zip(*rewards.columns, strict=True))
    # Of any `resources` + 1 targets one is left, and of any n − `resources` + 1 one is covered.
    unavoidable = uncovered[game.resources], covered[game.n - game.resources]
    return Fraction(max(*unavoidable, *map(min, rewards.columns)), rewards.denominator)
