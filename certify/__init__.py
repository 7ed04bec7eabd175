"""Can the other side deceive this bandit learner, and by how much?

The names in `__all__` are the public API, which docs/api.md describes. Each is imported when it
is first used, so that importing the checker loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from certify.api.certificates import audit, check, export, prove, report, sse
    from certify.api.laboratory import compare_defences, reproduce, simulate, simulate_market, sweep
    from certify.api.results import Audit, Certificate, Result, Simulation, Sweep
    from certify.api.verification import verify
    from certify.followers.adapters import MabwiserFollower, RiverFollower
    from certify.model.errors import FalseClaim, InputError, Undecided

__all__ = [
    "Audit",
    "Certificate",
    "FalseClaim",
    "InputError",
    "MabwiserFollower",
    "Result",
    "RiverFollower",
    "Simulation",
    "Sweep",
    "Undecided",
    "audit",
    "check",
    "compare_defences",
    "export",
    "prove",
    "report",
    "reproduce",
    "simulate",
    "simulate_market",
    "sse",
    "sweep",
    "verify",
]

_HOMES = (
    "model.errors",
    "api.verification",
    "api.results",
    "api.certificates",
    "api.laboratory",
    "followers.adapters",
)

if not TYPE_CHECKING:  # or a type checker would accept every misspelt name

    def __getattr__(name):
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"certify.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'certify' has no attribute {name!r}")

    def __dir__():
        return __all__
