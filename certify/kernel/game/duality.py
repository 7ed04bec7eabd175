"""Weak duality, in integers: no mixture beats the best row of a Lagrangian."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from certify.formulas.attack import lagrangian
from certify.model.game import Game, Matrix
from certify.model.numbers import as_integers


@dataclass(frozen=True)
class Slack:
    """A constraint's value on each row, over one positive denominator."""

    rows: Sequence[int]
    denominator: int


class Blend:
    """Σ_k y_k·U_F(i, k) for each row i, computed once for all the faces that share the y_k."""

    def __init__(self, follower: Matrix, weights: Mapping[int, Fraction]) -> None:
        numerators, common = as_integers(weights.values())
        self.follower = follower
        self.total = sum(numerators)
        self.denominator = common * follower.denominator
        self.rows = [0] * follower.shape[0]
        for weight, action in zip(numerators, weights, strict=True):
            column = follower.columns[action]
            self.rows = [s + weight * u for s, u in zip(self.rows, column, strict=True)]

    def advantage(self, action: int) -> Slack:
        """Σ_k y_k·(U_F(i, action) − U_F(i, k))."""
        pairs = zip(self.follower.columns[action], self.rows, strict=True)
        return Slack([self.total * own - blend for own, blend in pairs], self.denominator)


def excess(rows: Sequence[int], denominator: int, threshold: Fraction) -> Slack:
    """rows/denominator − threshold."""
    scale, shift = threshold.denominator, threshold.numerator * denominator
    return Slack([value * scale - shift for value in rows], denominator * scale)


def best_row(game: Game, action: int, multiplier: Fraction, slack: Slack) -> Fraction:
    """max_i [U_L(i, action) + multiplier·slack(i)]."""
    scale = multiplier.denominator * slack.denominator
    weight = multiplier.numerator * game.leader.denominator
    pairs = zip(game.leader.columns[action], slack.rows, strict=True)
    best = max(lagrangian(payoff * scale, weight, value) for payoff, value in pairs)
    return Fraction(best, scale * game.leader.denominator)
