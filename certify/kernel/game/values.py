"""Claims that any game and any follower can have. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.model.game import Action as Action
from certify.model.game import Mixture

BoundsVerdict = Literal["exploitable", "no_gain", "open"]
# A bound holds on every run, on all runs but a share δ of them, or for the mean over runs.
Basis = Literal["certain", "probability", "expectation"]


@dataclass(frozen=True)
class Weighted:
    action: Action
    weight: Fraction


@dataclass(frozen=True)
class FaceWitness:
    """Multipliers that faces share: face j has λ_k = (its weight) · (rival k's weight)."""

    rivals: tuple[Weighted, ...]
    faces: tuple[Weighted, ...]


@dataclass(frozen=True)
class Sse:
    value: Fraction
    mix: Mixture
    response: Action
    witnesses: tuple[FaceWitness, ...]
    coverage: Mixture | None = None  # in a security game, the chance that each target is covered


@dataclass(frozen=True)
class Span:
    at_least: Fraction
    at_most: Fraction


@dataclass(frozen=True)
class Bases:
    floor: Basis  # also of `follower_under_policy` and of `blind`
    ceiling: Basis
    follower_at_least: Basis


@dataclass(frozen=True)
class Blind:
    """What a leader is sure to earn who sees nothing, and plays `mix` in every round."""

    floor: Fraction
    mix: Mixture


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """What any leader can get, as totals over T rounds. Each follower adds its own witnesses."""

    floor: Fraction
    ceiling: Fraction
    verdict: BoundsVerdict
    follower_at_least: Fraction
    follower_under_commitment: Fraction
    follower_under_policy: Span
    policy: tuple[Mixture, ...]
    basis: Bases | None = None  # left out, it is what the rewards' noise implies
    blind: Blind | None = None
