"""EXP3 draws an action in proportion to its weight, or with chance `gamma` uniformly.

A reward r for an action of chance p multiplies its weight by exp(gamma·r/(n·p)). This is river's
`bandit.Exp3`, on rewards that are first mapped from `range` to [0, 1].
"""

from certify.followers.exp3.player import gamma_parameter, start
from certify.followers.parameters import RANGE
from certify.followers.protocol import Follower

FOLLOWER = Follower(
    "exp3",
    start,
    (gamma_parameter(copy_per_action=False), RANGE),
    certified_as="certify.kernel.exp3.settings:Exp3",
    certifier="certify.followers.exp3.certifier",
)
