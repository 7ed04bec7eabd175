"""What a certificate may say about swap-hedge."""

from certify.kernel.followers import FollowerChecks
from certify.kernel.game.drawn import plain_workload
from certify.kernel.regret.values import RegretBounds
from certify.kernel.swap_hedge.settings import SwapHedge

CHECKS = FollowerChecks(SwapHedge, RegretBounds, {"bounds": "bounds:check_bounds"}, plain_workload)
