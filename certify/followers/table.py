"""The built-in followers. Flags, help, `--follower all` and sweeps all read this table."""

from importlib import import_module

from certify.followers.parameters import BATCH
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
    "epsilon-greedy": "epsilon_greedy.follower",
    "beta-thompson": "beta_thompson",
    "softmax": "softmax",
    "swap-hedge": "swap_hedge.follower",
    "guard": "guard.follower",
}
KINDS = tuple(_MODULES)
DEFAULT_KIND = KINDS[0]


def follower_named(kind: str) -> Follower:
    follower: Follower = import_module(f"certify.followers.{_MODULES[kind]}").FOLLOWER
    return follower


def parameters_of(*kinds: str) -> dict[str, Parameter]:
    """Every follower has `batch`."""
    own = (each for kind in kinds for each in follower_named(kind).parameters)
    return {each.name: each for each in (*own, BATCH)}


def certified_kinds() -> list[str]:
    return [kind for kind in KINDS if follower_named(kind).certifier]
