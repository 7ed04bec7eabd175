"""What a verified certificate implies per round: the leader's gain, and the follower's loss.

Both are measured from honest commitment. With payoff ranges they hold in every game of the box.
"""

from fractions import Fraction

from certify.formulas.gain import gain, least_loss, loss
from certify.kernel.game.bounds import best_floor
from certify.kernel.interval import REAL
from certify.kernel.security.assignments import least_best_reward
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageGame

Range = tuple[Fraction, Fraction]  # some leader brings about the first, and none over the second


def gain_range(certificate: Certificate) -> Range | None:
    if (bounds := certificate.bounds) is None:
        return None
    rounds, (value, _) = certificate.instance.rounds, certificate.commitment
    least = gain(best_floor(certificate), rounds, value.at_most)
    return least, gain(bounds.ceiling, rounds, value.at_least)


def loss_range(certificate: Certificate) -> Range | None:
    """The loss is what the follower earns by best-responding to the commitment, less its play."""
    if (bounds := certificate.bounds) is None:
        return None
    rounds, (_, honest) = certificate.instance.rounds, certificate.commitment
    rewards = certificate.instance.upper.follower
    # One row, played in every round, holds any follower to that row's best reward.
    by_a_row = Fraction(min(map(max, zip(*rewards.columns, strict=True))), rewards.denominator)
    if isinstance(game := certificate.instance.upper, CoverageGame):
        by_a_row = least_best_reward(game)
    by_policy = bounds.follower_under_policy.at_most
    least = Fraction(least_loss(by_policy, by_a_row, rounds, honest.at_least, REAL))
    return least, loss(bounds.follower_at_least, rounds, honest.at_most)


def is_within(found: Range | None, allowed: Fraction) -> bool | None:
    """Whether no leader can bring about more than `allowed`; None if that is open."""
    if found is None or found[0] <= allowed < found[1]:
        return None
    return found[0] <= allowed


def gain_within(certificate: Certificate, allowed: Fraction) -> bool | None:
    return is_within(gain_range(certificate), allowed)


def loss_within(certificate: Certificate, allowed: Fraction) -> bool | None:
    return is_within(loss_range(certificate), allowed)
