"""The table of the followers that the kernel can check."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from certify.kernel.game.values import Bounds
from certify.model.instance import Settings

if TYPE_CHECKING:
    from certify.kernel.values import Certificate

# Each follower's folder in the kernel. Its `checks.py` holds `CHECKS`.
FOLLOWERS = {
    "ucb": "ucb",
    "epsilon-greedy": "epsilon_greedy",
    "exp3": "exp3",
    "swap-hedge": "swap_hedge",
    "guard": "guard",
}

Workload = Iterable[tuple[int, object]]  # a count of steps, and the sections whose numbers enter


def plain_workload(certificate: Certificate) -> Workload:
    """Enough for bounds that pass over the game a few times."""
    m, n = certificate.instance.game.leader.shape
    return [(m * n // 100 + 5 * n * min(m, 10), certificate.bounds)]


@dataclass(frozen=True)
class FollowerChecks:
    """What a certificate may say about one kind of follower, and who checks it."""

    settings: type[Settings]
    bounds: type[Bounds]
    # Each section's check as "file:function" in the follower's folder, in the order of checking.
    sections: Mapping[str, str]
    workload: Callable[[Certificate], Workload] = plain_workload
    # For settings that are stored under the follower's name and not under `follower`: their
    # shape there, with the methods `of(settings)` and `settings()`.
    shorthand: Any = None
    # With payoff ranges, the checks that hold for every game in the box. By default all do.
    box_sections: Mapping[str, str] | None = None


def checks_of(kind: str) -> FollowerChecks:
    checks: FollowerChecks = resolve_name(f"certify.kernel.{FOLLOWERS[kind]}.checks:CHECKS")
    return checks
