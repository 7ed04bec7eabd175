"""What a leader plays in coverage form: one coverage, or an answer to each target.

An answer is a mixture of the two rows. It covers its target with that chance, and spreads the rest
of the resources evenly over the other targets.
"""

from collections.abc import Iterator, Sequence
from itertools import starmap

from certify.kernel.require import require
from certify.model import limits
from certify.model.coverage import CoverageGame
from certify.model.game import Matrix, Mixture
from certify.model.numbers import common_denominator


def require_coverage(game: CoverageGame, chances: Mixture, claim: str) -> None:
    wanted = f"{game.n} chances that sum to {game.resources}"
    require(game.is_coverage(chances), claim, f"is not a coverage, which is {wanted}")


def require_one_coverage(game: CoverageGame, policy: Sequence[Mixture]) -> None:
    require(len(policy) == 1, "bounds.policy", "must be one fixed coverage")
    require_coverage(game, policy[0], "bounds.policy")


def by_target(coverage: Mixture) -> tuple[Mixture, ...]:
    """A coverage as each target meets it."""
    return tuple((chance, 1 - chance) for chance in coverage)


def under_answers(
    game: CoverageGame, policy: Sequence[Mixture], *matrices: Matrix
) -> Iterator[Matrix]:
    """For each matrix: row g has what each target pays under the answer to g."""
    chances = [chance for chance, _ in policy]
    digits = limits.MATRIX_DIGITS // game.n**2
    whole = common_denominator((each.denominator for each in chances), digits) * (game.n - 1)
    own = [int(chance * whole) for chance in chances]
    rests = [int(game.even_rest(chance) * whole) for chance in chances]

    def column(target: int, stakes: tuple[int, ...]) -> tuple[int, ...]:
        shares = [*rests[:target], own[target], *rests[target + 1 :]]
        paid = {share: share * stakes[0] + (whole - share) * stakes[1] for share in set(shares)}
        return tuple(map(paid.__getitem__, shares))

    for payoffs in matrices:
        yield Matrix(
            tuple(starmap(column, enumerate(payoffs.columns))), whole * payoffs.denominator
        )
