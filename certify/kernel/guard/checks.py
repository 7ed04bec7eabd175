"""What a certificate may say about a guard."""

from certify.kernel.followers import FollowerChecks
from certify.kernel.game.drawn import plain_workload
from certify.kernel.guard.settings import Guard
from certify.kernel.regret.values import RegretBounds

CHECKS = FollowerChecks(Guard, RegretBounds, {"bounds": "bounds:check_bounds"}, plain_workload)
