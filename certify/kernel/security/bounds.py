"""Claim `bounds` in coverage form.

UCB's next action follows from its past, and a round pays both sides by that target's cover alone.
So a leader has exactly the choices that it has in the game of two rows, and UCB's own checks serve.
The other followers draw their action, and their checks turn to assignments.py and policy.py.
"""

from pkgutil import resolve_name

from certify.kernel.followers import FOLLOWERS
from certify.kernel.require import needed_as, require
from certify.kernel.security.policy import by_target, require_coverage
from certify.kernel.ucb.bounds import check_with
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance

# No other follower's check is known to tell the two rows from actions.
_DRAWN = ("epsilon-greedy", "exp3", "swap-hedge", "guard")


def _check_ucb(certificate: Certificate, instance: CoverageInstance) -> str:
    bounds, rows = needed_as(UcbBounds, certificate.bounds, "bounds"), instance.two_rows()
    if bounds.blind:
        require_coverage(instance.game, bounds.blind.mix, "bounds.blind")
    return check_with(certificate, rows, bounds, by_target)


def check_bounds(certificate: Certificate) -> str:
    instance = needed_as(CoverageInstance, certificate.instance, "security")
    if (kind := instance.learner.kind) == "ucb":
        return _check_ucb(certificate, instance)
    require(kind in _DRAWN, "bounds", "are not checked for this follower in coverage form")
    return str(resolve_name(f"certify.kernel.{FOLLOWERS[kind]}.bounds:check_bounds")(certificate))
