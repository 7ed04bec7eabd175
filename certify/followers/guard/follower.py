"""A guard keeps the `learner` that you have, and replaces it by swap-hedge if it is being misled.

With chance `explore` it plays any action in place of the learner's. From those rounds it estimates
what the learner would have gained by swapping one action for another, and hands over for good
once that passes `trip_at`. Until then the learner hears every reward, the explored ones too.
"""

from fractions import Fraction
from math import log, sqrt

from certify.followers.guard.player import start
from certify.followers.parameters import NOT_NEGATIVE, RANGE, positive
from certify.followers.protocol import Follower, Parameter, Values
from certify.followers.swap_hedge.player import ETA
from certify.model import job_limits
from certify.model.instance import Instance

_FALSE_ALARM = 0.05


def _trip_at(instance: Instance, values: Values) -> float:
    """swap-hedge's own regret bound, and Freedman's allowance for the estimate's error."""
    n, rounds = instance.game.n, instance.rounds
    jump, logs = n / (2 * values["explore"]) + 1, n * log(n) - log(_FALSE_ALARM)
    level = n * sqrt(2 * rounds * log(n)) + sqrt(rounds * jump * logs) + 2 * jump * logs / 3
    return float(f"{level:.4g}")


_EXPLORE = Parameter(
    "explore", "the chance that it overrules", positive(Fraction(1, 2)), lambda *_: 0.05
)
_TRIP_AT = Parameter("trip_at", "the regret at which it hands over", NOT_NEGATIVE, _trip_at)
FOLLOWER = Follower(
    "guard",
    start,
    (_EXPLORE, _TRIP_AT, ETA, RANGE),
    most_actions=job_limits.SWAP_ACTIONS,
    wraps=True,
    certified_as="certify.kernel.guard.settings:Guard",
    certifier="certify.followers.guard.certifier",
)
