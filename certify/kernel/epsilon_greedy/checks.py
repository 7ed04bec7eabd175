"""What a certificate may say about ε-greedy."""

from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import GreedyBounds
from certify.kernel.followers import FollowerChecks

CHECKS = FollowerChecks(EpsilonGreedy, GreedyBounds, {"bounds": "bounds:check_bounds"})
