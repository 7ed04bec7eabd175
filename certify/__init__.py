"""Can the other side deceive this bandit learner, and by how much?

docs/api.md describes the public API. Each name is imported when it is first used, so that
checking a certificate loads no solver; `__init__.pyi` shows the same names to type checkers.
"""

from importlib import import_module

_NAMES = {
    "api.certificates": ("audit", "check", "export", "prove", "report", "sse"),
    "api.defence": ("Defence", "defences", "defend"),
    "api.laboratory": ("compare_defences", "reproduce", "simulate", "simulate_market", "sweep"),
    "api.logs": ("Monitoring", "fit", "monitor"),
    "api.results": ("Audit", "Certificate", "Result", "Simulation", "Sweep"),
    "api.verification": ("verify",),
    "followers.adapters": ("MabwiserFollower", "RiverFollower"),
    "logs.live": ("Monitor",),
    "model.errors": ("FalseClaim", "InputError", "Undecided"),
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    found = getattr(import_module(f"certify.{_HOMES[name]}"), name)
    if name.islower() and name not in ("defences", "verify"):  # a module; one that must load little
        found = import_module("certify.api.runs").as_one_run(found)
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return __all__
