"""UCB plays each action once, and then the one with the largest mean + c·√(ln t / N).

N counts that action's plays, so a neglected action gets a growing bonus. This is river's
`bandit.UCB` and MABWiser's `UCB1`, where c is √2 times their `delta` or `alpha`.
"""

from certify.followers.protocol import Follower, OwnKeys
from certify.followers.ucb.close_calls import settle, start
from certify.followers.ucb.keys import UCB_KEYS, plain_ucb, read_ucb

FOLLOWER = Follower(
    "ucb",
    start,
    is_random=False,
    own_keys=OwnKeys(UCB_KEYS, read_ucb, plain_ucb),
    settle=settle,
    certifier="certify.followers.ucb.certifier",
)
