"""Claim `bounds.follower_at_least`: what the follower earns against every leader.

At each action's last play its index was at least the level, which bounds its rewards from below.
"""

from fractions import Fraction

from certify.formulas.bounds import follower_total, rewards_needed
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.model.instance import Instance


def guaranteed_total(instance: Instance, warm_up: int, level: Fraction) -> Fraction:
    game, index_bounds, rounds = instance.game, IndexBounds(instance, warm_up), instance.rounds
    worst = [game.follower.least(action) for action in range(game.n)]
    require(
        index_bounds.played_index_is_at_least(worst, level),
        "bounds.follower_at_least",
        "the level is too high",
    )
    waived = Fraction(0)
    for reward, count, mean in zip(
        worst, index_bounds.past.counts, index_bounds.past.means, strict=True
    ):
        # The last play is free of the constraint, and a good past lets the leader pay less.
        waived += max(index_bounds.free_plays, 1) * max(level - reward, Fraction(0))
        waived += max(
            -rewards_needed(level, count, count * mean, index_bounds.width, REAL).lower, 0
        )
    total: Fraction = follower_total(rounds, level, game.n, index_bounds.width, waived, REAL).lower
    return max(total, rounds * min(worst))
