"""The built-in followers, their parameters and the defaults. docs/simulation.md has the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import e, log, sqrt

from certify.model import limits
from certify.model.errors import InputError
from certify.model.instance import Instance

PARAMETERS: dict[str, tuple[str, ...]] = {
    "ucb": (),
    "changepoint": ("drift", "threshold"),
    "window": ("window",),
    "robust": ("budget",),
    "thompson": ("scale",),
    "robust-thompson": ("scale", "budget"),
    "exp3": ("gamma",),
    "swap": ("gamma",),
}
INDEX_FOLLOWERS = ("ucb", "changepoint", "window", "robust")
_LARGEST = 10**limits.SIMULATED_EXPONENT


@dataclass(frozen=True)
class Follower:
    """A built-in follower, with the parameters that are not left to their defaults."""

    kind: str = "ucb"
    settings: Mapping[str, Fraction] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.kind not in PARAMETERS:
            raise InputError(f"follower: {self.kind!r} is not one of: {', '.join(PARAMETERS)}")
        _check_keys(self.kind, PARAMETERS[self.kind], self.settings)
        for key, value in self.settings.items():
            check_parameter(key, value)

    def parameters(self, instance: Instance) -> dict[str, float]:
        """Every parameter's value in this instance."""
        given = {key: float(value) for key, value in self.settings.items()}
        values = _defaults(self.kind, instance, given.get("drift")) | given
        return {key: values[key] for key in PARAMETERS[self.kind]}

    def most_actions(self) -> int:
        return limits.SWAP_ACTIONS if self.kind == "swap" else limits.SIMULATED_ACTIONS


def followers_with(kinds: Sequence[str], settings: Mapping[str, Fraction]) -> list[Follower]:
    """Each follower takes the settings that it knows. One that none of them knows is an error."""
    known = dict.fromkeys(key for kind in kinds for key in PARAMETERS[kind])
    _check_keys(kinds[0] if len(kinds) == 1 else "these followers", list(known), settings)
    return [
        Follower(kind, {key: settings[key] for key in PARAMETERS[kind] if key in settings})
        for kind in kinds
    ]


def _check_keys(whose: str, known: Sequence[str], settings: Mapping[str, Fraction]) -> None:
    for key in settings:
        if key not in known:
            hint = "; set c in the instance, or with --c" if key == "c" else ""
            listed = f"use one of: {', '.join(known)}" if known else "there is none to set"
            raise InputError(f"{key!r} is no parameter of {whose}; {listed}{hint}")


def check_parameter(key: str, value: Fraction) -> None:
    if key == "window":
        holds = value.denominator == 1 and 1 <= value <= limits.WINDOW
        rule = f"a whole number of rounds from 1 to {limits.WINDOW:,}"
    elif key == "budget":
        holds, rule = 0 <= value <= _LARGEST, f"from 0 to 1e{limits.SIMULATED_EXPONENT}"
    else:
        power = 0 if key == "gamma" else limits.SIMULATED_EXPONENT
        holds = Fraction(1, _LARGEST) <= value <= 10**power
        rule = f"above 0 (at least 1e-{limits.SIMULATED_EXPONENT}), and at most {10**power:g}"
    if not holds:
        raise InputError(f"{key}: must be {rule}")


def reward_range(instance: Instance) -> tuple[float, float]:
    """The follower's least mean reward, and the spread of them all (1 if floats see none)."""
    payoffs = instance.game.follower
    spread = payoffs.most() - payoffs.least()
    return float(payoffs.least()), float(spread) if spread * _LARGEST >= 1 else 1.0


def _defaults(kind: str, instance: Instance, drift: float | None) -> dict[str, float]:
    """From the payoffs' spread, σ, n and T alone: a defender does not know the attack."""
    n, rounds, (_, spread) = instance.game.n, instance.rounds, reward_range(instance)
    sigma = float(instance.noise.sigma) if instance.noise else 0.0
    drift = drift or spread / 20 + sigma / 2
    copies = n if kind == "swap" else 1
    return {
        "drift": drift,
        # Noise alone lifts the detector by h with a chance of about exp(−2·drift·h/σ²).
        "threshold": spread + sigma**2 * log(rounds) / drift,
        "window": max(1000, 20 * n),
        "budget": spread * sqrt(rounds),
        "scale": max(spread / 2, sigma),
        # Minimises the regret bound (e − 1)·γ·T + copies·n·ln n/γ.
        "gamma": min(1.0, sqrt(copies * n * log(n) / ((e - 1) * rounds))) or 1.0,
    }
