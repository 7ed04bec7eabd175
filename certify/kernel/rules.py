"""How the kernel refuses: every refusal names the claim that failed."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from certify.model.certificate import Weighted
from certify.model.errors import FalseClaim
from certify.model.game import Mixture, is_mixture

Section = TypeVar("Section")


def require(holds: bool, claim: str, otherwise: str) -> None:
    if not holds:
        raise FalseClaim(f"{claim}: {otherwise}")


def needed(section: Section | None, name: str, claim: str) -> Section:
    if section is None:
        raise FalseClaim(f"{claim}: rests on `{name}`, which is missing")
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
