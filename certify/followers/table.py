"""The built-in followers. Flags, help, `--follower all` and sweeps all read this table."""

from importlib import import_module

from certify.followers.protocol import Follower, Parameter

# Each name, with the module of its FOLLOWER. The first is the default.
_MODULES = {
    "ucb": "ucb.follower",
    "changepoint": "changepoint",
    "window": "window",
    "robust": "robust",
    "thompson": "thompson",
    "robust-thompson": "robust_thompson",
    "exp3": "exp3.follower",
    "swap": "swap",
}
KINDS = tuple(_MODULES)
DEFAULT_KIND = KINDS[0]


def follower_named(kind: str) -> Follower:
    follower: Follower = import_module(f"certify.followers.{_MODULES[kind]}").FOLLOWER
    return follower


def parameters_of(*kinds: str) -> dict[str, Parameter]:
    return {each.name: each for kind in kinds for each in follower_named(kind).parameters}
