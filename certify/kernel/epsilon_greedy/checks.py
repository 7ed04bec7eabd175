"""What a certificate may say about ε-greedy."""

from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import GreedyBounds
from certify.kernel.followers import FollowerChecks
from certify.kernel.game.drawn import plain_workload

CHECKS = FollowerChecks(
    EpsilonGreedy, GreedyBounds, {"bounds": "bounds:check_bounds"}, plain_workload
)
