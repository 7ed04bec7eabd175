"""What a certificate may say about EXP3."""

from certify.kernel.exp3.settings import Exp3
from certify.kernel.followers import FollowerChecks
from certify.kernel.game.drawn import plain_workload
from certify.kernel.regret.values import RegretBounds

CHECKS = FollowerChecks(Exp3, RegretBounds, {"bounds": "bounds:check_bounds"}, plain_workload)
