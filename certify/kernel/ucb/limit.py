"""Claim `bounds.limit`: W, the best payoff of an action that pays the follower at least θ."""

from fractions import Fraction

from certify.kernel.game.duality import best_row, excess
from certify.kernel.require import require, require_mixture
from certify.kernel.ucb.values import LimitWitness
from certify.model.game import Game


def safety_level(game: Game) -> Fraction:
    """θ: what the follower's safest action pays, whatever the leader does."""
    return max(game.follower.least(action) for action in range(game.n))


def check_limit(game: Game, theta: Fraction, limit: Fraction, witness: LimitWitness) -> None:
    """For ranges, the upper ends with the θ of the lower ends bound W in every game."""
    claim = "bounds.limit"
    require_mixture(witness.mix, game.m, claim)
    fits = 0 <= witness.action < game.n and len(witness.multipliers) == game.n
    require(fits, claim, "the witness does not fit the game")
    pays_enough = game.follower.expected(witness.mix, witness.action) >= theta
    reached = game.leader.expected(witness.mix, witness.action) == limit
    require(pays_enough and reached, claim, "is not reached")
    for action, multiplier in enumerate(witness.multipliers):
        slack = excess(game.follower.columns[action], game.follower.denominator, theta)
        holds = multiplier >= 0 and best_row(game, action, multiplier, slack) <= limit
        require(holds, claim, f"action {action + 1} may pay more")
