"""The table of the followers that the kernel can check."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model.instance import Settings

# Each follower's folder in the kernel. Its `checks.py` holds `CHECKS`.
FOLLOWERS = {
    "ucb": "ucb",
    "epsilon-greedy": "epsilon_greedy",
    "exp3": "exp3",
    "swap-hedge": "swap_hedge",
    "guard": "guard",
}

Workload = Iterable[tuple[int, object]]  # a count of steps, and the sections whose numbers enter


@dataclass(frozen=True)
class FollowerChecks:
    """What a certificate may say about one kind of follower, and who checks it."""

    settings: type[Settings]
    bounds: type[Bounds]
    # Each section's check as "file:function" in the follower's folder, in the order of checking.
    sections: Mapping[str, str]
    workload: Callable[[Certificate], Workload]
    # For settings that are stored under the follower's name and not under `follower`: their
    # shape there, with the methods `of(settings)` and `settings()`.
    shorthand: Any = None
    # With payoff ranges, where to find those that hold in the whole box. By default all do.
    box_sections: str | None = None


def checks_of(kind: str) -> FollowerChecks:
    checks: FollowerChecks = resolve_name(f"certify.kernel.{FOLLOWERS[kind]}.checks:CHECKS")
    return checks
