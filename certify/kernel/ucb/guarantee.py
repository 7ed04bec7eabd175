"""Claim `bounds.follower_at_least`: what the follower earns against every leader.

At each action's last play its index was at least the level, which bounds its rewards from below.
"""

from fractions import Fraction

from certify.formulas.bounds import follower_total, rewards_needed, waived_rewards
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.model.instance import Instance


def guaranteed_total(instance: Instance, warm_up: int, level: Fraction) -> Fraction:
    game, rounds, known = instance.lower, instance.rounds, IndexBounds(instance, warm_up)
    worst = [game.follower.least(action) for action in range(game.n)]
    holds = known.played_index_is_at_least(worst, level)
    require(holds, "bounds.follower_at_least", "the level is too high")
    waived = Fraction(0)
    for reward, count, mean in zip(worst, known.past.counts, known.past.means, strict=True):
        past_needs = rewards_needed(level, count, count * mean, known.width, REAL).lower
        waived += waived_rewards(level, reward, known.free_plays, past_needs, REAL)
    total: Fraction = follower_total(rounds, level, game.n, known.width, waived, REAL).lower
    return max(total, rounds * min(worst))
