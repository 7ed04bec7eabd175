"""W, the most that any leader earns per round in the long run."""

from fractions import Fraction

from certify.games.hull import best_under, dense
from certify.kernel.game.duality import excess
from certify.kernel.ucb.values import LimitWitness
from certify.model.game import Game


def find_limit(game: Game, theta: Fraction) -> tuple[Fraction, LimitWitness]:
    leader, follower = game.leader, game.follower
    least = min(map(min, leader.columns)) - 1
    slacks = (excess(column, follower.denominator, theta) for column in follower.columns)
    choices = [best_under(s.rows, u, least) for s, u in zip(slacks, leader.columns, strict=True)]
    action = max(range(game.n), key=lambda action: choices[action].value)
    scale = Fraction(follower.denominator * theta.denominator, leader.denominator)
    multipliers = tuple(choice.multiplier * scale for choice in choices)
    witness = LimitWitness(dense(choices[action].mix or {}, game.m), action, multipliers)
    return choices[action].value / leader.denominator, witness
