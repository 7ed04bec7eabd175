"""ε-greedy plays the action with the largest mean, or with chance `epsilon` any action.

An action that was never played has the mean 0, and ties go to the lowest action. This is
MABWiser's `EpsilonGreedy`, and river's without `decay` or `burn_in`.
"""

from certify.followers.epsilon_greedy.player import start
from certify.followers.parameters import number
from certify.followers.protocol import Follower, Parameter
from certify.model.noise import Noise

_EPSILON = Parameter(
    "epsilon",
    "the chance that it explores",
    number("from 0 to 1", lambda value: 0 <= value <= 1),
    lambda *_: 0.1,
)
_DELTA = Parameter(
    "delta",
    "the chance that a certified floor fails",
    number("between 0 and 1", lambda value: 0 < value < 1),
    lambda instance, _: (instance.noise or Noise).delta,
    quiet=True,
)
FOLLOWER = Follower(
    "epsilon-greedy",
    start,
    (_EPSILON, _DELTA),
    certified_as="certify.kernel.epsilon_greedy.settings:EpsilonGreedy",
    certifier="certify.followers.epsilon_greedy.certifier",
)
