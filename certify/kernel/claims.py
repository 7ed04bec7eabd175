"""Check every section of a certificate, each after those that it rests on."""

from dataclasses import fields

from certify.kernel.budget import require_affordable
from certify.kernel.game.sse import check_sse
from certify.kernel.require import require
from certify.kernel.ucb.admissible import check_attack, check_quantities
from certify.kernel.ucb.bounds import check_bounds
from certify.kernel.ucb.dominance import check_dominance
from certify.kernel.ucb.lock_in import check_lock_in
from certify.kernel.ucb.obstacles import check_obstacles
from certify.kernel.ucb.programs import check_exploit_lp, check_honeypot_lp
from certify.kernel.ucb.survival import check_survival
from certify.kernel.ucb.verdict import (
    check_margin,
    check_scope,
    check_verdict,
    check_whole_horizon,
)
from certify.kernel.values import Certificate

CHECKS = {
    "sse": check_sse,
    "attack": check_attack,
    "obstacles": check_obstacles,
    "honeypot_lp": check_honeypot_lp,
    "exploit_lp": check_exploit_lp,
    "quantities": check_quantities,
    "lock_in": check_lock_in,
    "dominance": check_dominance,
    "margin": check_margin,
    "whole_horizon": check_whole_horizon,
    "survives": check_survival,
    "scope": check_scope,
    "verdict": check_verdict,
    "bounds": check_bounds,
}


def verify(certificate: Certificate) -> list[str]:
    """One sentence for each claim proved. Raises FalseClaim at the first that fails."""
    stated = {f.name for f in fields(certificate) if getattr(certificate, f.name) is not None}
    claims = stated - {"kind", "instance"}
    require(bool(claims), "certificate", "claims nothing")
    require(claims <= CHECKS.keys(), "certificate", "has a section that nothing checks")
    require(certificate.kind == "check" or claims == {"sse"}, "kind", "`sse` claims only V")
    require_affordable(certificate)
    return [f"{name}: {check(certificate)}" for name, check in CHECKS.items() if name in claims]
