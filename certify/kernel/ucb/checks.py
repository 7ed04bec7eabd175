"""What a certificate may say about a UCB follower, and which file checks each section."""

from certify.kernel.followers import FollowerChecks, Workload
from certify.kernel.ucb.settings import StoredUcb, Ucb
from certify.kernel.ucb.values import LockIn, UcbBounds
from certify.kernel.values import Certificate


def _stretches(lock_in: LockIn | None) -> int:
    if lock_in is None:
        return 0
    path = lock_in.switch.path if lock_in.switch else ()
    box = lock_in.exploration.stretches if lock_in.exploration else ()
    return len(lock_in.stretches) + len(path) + len(box)


def _cells(bounds: UcbBounds) -> int:
    if phased := bounds.phased_witness:
        return phased.cells_checked(bounds.floor_witness, bounds.blind_witness)
    return len(bounds.ceiling_witness.cells) if bounds.ceiling_witness else 0


def _workload(certificate: Certificate) -> Workload:
    """Each stretch of rounds and each cell of the ceiling compares all the actions' indices."""
    m, n = certificate.instance.game.leader.shape
    survives, dominance, bounds = certificate.survives, certificate.dominance, certificate.bounds
    stretches = _stretches(certificate.lock_in) + _stretches(survives.lock_in if survives else None)
    stretches += len(dominance.path or ()) if dominance else 0
    cells = _cells(bounds) if isinstance(bounds, UcbBounds) else 0
    return [
        (5 * (1 + stretches) * n, (certificate.attack, survives)),
        (m * n // 100 + 5 * (1 + cells) * n * min(m, 10), bounds),
    ]


CHECKS = FollowerChecks(
    Ucb,
    UcbBounds,
    {
        "attack": "admissible:check_attack",
        "obstacles": "obstacles:check_obstacles",
        "honeypot_lp": "programs:check_honeypot_lp",
        "exploit_lp": "programs:check_exploit_lp",
        "quantities": "admissible:check_quantities",
        "lock_in": "lock_in:check_lock_in",
        "dominance": "dominance:check_dominance",
        "margin": "verdict:check_margin",
        "whole_horizon": "verdict:check_whole_horizon",
        "survives": "survival:check_survival",
        "scope": "verdict:check_scope",
        "verdict": "verdict:check_verdict",
        "bounds": "bounds:check_bounds",
    },
    _workload,
    StoredUcb,
    box_sections="in_box:SECTIONS",
)
