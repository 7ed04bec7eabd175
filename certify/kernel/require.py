"""How the kernel speaks: a refusal names the claim, and a success says what was proved."""

from collections.abc import Iterable
from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from typing import TypeVar

from certify.kernel.game.values import Weighted
from certify.model.errors import FalseClaim
from certify.model.game import Mixture, is_mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text, exact_text

Section = TypeVar("Section")


def require(holds: bool, claim: str, otherwise: str) -> None:
    if not holds:
        raise FalseClaim(f"{claim}: {otherwise}")


def needed(section: Section | None, name: str) -> Section:
    if section is None:
        raise FalseClaim(f"{name}: is missing, but another claim rests on it")
    return section


def needed_as(kind: type[Section], section: object, name: str) -> Section:
    """For a section whose shape depends on the follower."""
    if not isinstance(section, kind):
        raise FalseClaim(f"{name}: is missing, or is about another follower")
    return section


def require_equal(stated: object, true: object, claim: str) -> None:
    require(stated == true, claim, "is not what the instance and the witnesses give")


def require_mixture(mix: Mixture, size: int, claim: str) -> None:
    require(is_mixture(mix, size), claim, f"is not a mixture of {size} actions")


def weights_by_action(entries: Iterable[Weighted], size: int, claim: str) -> dict[int, Fraction]:
    weights: dict[int, Fraction] = {}
    for entry in entries:
        require(0 <= entry.action < size, claim, "names an action that does not exist")
        require(entry.action not in weights, claim, "names an action twice")
        require(entry.weight >= 0, claim, "has a negative multiplier")
        weights[entry.action] = entry.weight
    return weights


def shown(value: Fraction | int, rounding: str = ROUND_HALF_EVEN) -> str:
    """Exactly where that is short, or else marked as rounded. Round a bound the safe way."""
    if max(abs(value.numerator), value.denominator) < 10**20 and value.denominator < 10**6:
        return exact_text(value)
    return "about " + decimal_text(value, 12, rounding)


def conditions(instance: Instance) -> str:
    """What a claim about the follower's path must add when that path is not fixed."""
    noise = instance.noise if instance.is_noisy else None
    chance = f", with probability at least {exact_text(1 - noise.delta)}" if noise else ""
    everywhere = ", in every game of the ranges" * bool(instance.box)
    return instance.learner.conditions + everywhere + chance
