"""swap-hedge learns, for each action, what it should have played in that action's place.

It keeps one row of exponential weights for each action, with the learning rate `eta`, and draws
from the distribution that these rows leave unchanged. This is Blum and Mansour's reduction, on
losses. Its low swap regret holds a leader to about what honest commitment earns.
"""

from certify.followers.parameters import RANGE
from certify.followers.protocol import Follower
from certify.followers.swap_hedge.player import ETA, start
from certify.model import job_limits

FOLLOWER = Follower(
    "swap-hedge",
    start,
    (ETA, RANGE),
    most_actions=job_limits.SWAP_ACTIONS,
    certified_as="certify.kernel.swap_hedge.settings:SwapHedge",
    certifier="certify.followers.swap_hedge.certifier",
)
