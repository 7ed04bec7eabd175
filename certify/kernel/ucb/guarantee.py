"""Claim `bounds.follower_at_least`: what the follower earns against every leader.

At each action's last play its index was at least the level, which bounds its rewards from below.
"""

from fractions import Fraction

from certify.formulas.bounds import follower_total, rewards_needed
from certify.kernel.require import require
from certify.kernel.ucb.index_bounds import Outlook
from certify.kernel.ucb.noise import REAL
from certify.model.instance import Instance


def guaranteed_total(instance: Instance, warm_up: int, level: Fraction) -> Fraction:
    game, outlook, rounds = instance.game, Outlook(instance, warm_up), instance.rounds
    worst = [game.follower.least(action) for action in range(game.n)]
    require(outlook.keeps_level(worst, level), "bounds.follower_at_least", "the level is too high")
    waived = Fraction(0)
    for reward, count, mean in zip(worst, outlook.past.counts, outlook.past.means, strict=True):
        # The last play is free of the constraint, and a good past lets the leader pay less.
        waived += max(outlook.free_plays, 1) * max(level - reward, Fraction(0))
        waived += max(-rewards_needed(level, count, count * mean, outlook.width, REAL).lower, 0)
    total: Fraction = follower_total(rounds, level, game.n, outlook.width, waived, REAL).lower
    return max(total, rounds * min(worst))
