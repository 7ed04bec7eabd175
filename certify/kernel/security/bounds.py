"""Claim `bounds` in coverage form.

UCB's next action follows from its past, and a round pays both sides by that target's cover alone.
So a leader has exactly the choices that it has in the game of two rows, and UCB's own checks serve.
The other followers draw their action, and their checks turn to assignments.py and policy.py.
"""

from pkgutil import resolve_name

from certify.kernel.followers import FOLLOWERS
from certify.kernel.game.bounds import require_within
from certify.kernel.require import conditions, needed_as, require, shown
from certify.kernel.security.policy import by_target, require_coverage
from certify.kernel.ucb.bounds import proved_totals
from certify.kernel.ucb.limit import check_limit, safety_level
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance

# No other follower's check is known to tell the two rows from actions.
_DRAWN = ("epsilon-greedy", "exp3", "swap-hedge", "guard")


def _check_ucb(certificate: Certificate, instance: CoverageInstance) -> str:
    bounds, rows = needed_as(UcbBounds, certificate.bounds, "bounds"), instance.two_rows()
    if bounds.blind:
        require_coverage(instance.game, bounds.blind.mix, "bounds.blind")
    totals = require_within(certificate, proved_totals(rows, bounds, by_target))
    check_limit(rows.upper, safety_level(rows.lower), bounds.limit, bounds.limit_witness)
    return f"{bounds.verdict}; W = {shown(bounds.limit)}; {totals}{conditions(instance)}"


def check_bounds(certificate: Certificate) -> str:
    instance = needed_as(CoverageInstance, certificate.instance, "security")
    if (kind := instance.learner.kind) == "ucb":
        return _check_ucb(certificate, instance)
    require(kind in _DRAWN, "bounds", "are not checked for this follower in coverage form")
    return str(resolve_name(f"certify.kernel.{FOLLOWERS[kind]}.bounds:check_bounds")(certificate))
