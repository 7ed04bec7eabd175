"""The claims of `check` and `sse`, with their witnesses. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from certify.model.game import Mixture
from certify.model.instance import Instance

# Written as a JSON integer counted from 1. Every other number is written as a string.
Action = Annotated[int, "action"]
Verdict = Literal["accepted", "rejected", "undecided"]
Scope = Literal["given", "best_found", "none_admissible"]
BoundsVerdict = Literal["exploitable", "no_gain", "open"]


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


@dataclass(frozen=True)
class Attack:
    target: Action
    honeypot: Mixture
    exploit: Mixture
    honeypot_rounds: int


@dataclass(frozen=True)
class Obstacle:
    """Why no attack on one target is admissible.

    For Assumption 3.1, a mixture of rivals that pays the follower at least what the target
    does. For 3.2, the exploit LPs' multipliers. Empty where the instance gives the mixture.
    """

    target: Action
    assumption: Literal["3.1", "3.2"]
    rivals: tuple[Weighted, ...]


@dataclass(frozen=True)
class Quantities:
    alpha: Fraction
    beta: Fraction
    rho: Fraction
    gamma: Fraction
    l_star: Fraction
    h_min: Fraction
    tau: int
    z: Fraction


@dataclass(frozen=True)
class Optimum:
    """One of Appendix D's LPs for the attack's target: its value, primal and dual."""

    value: Fraction
    mix: Mixture
    rivals: tuple[Weighted, ...]


@dataclass(frozen=True)
class Run:
    """The follower plays one action for some rounds on end."""

    action: Action
    rounds: int


@dataclass(frozen=True)
class Switch:
    """The follower's exact state after round τ, and the path from its opening to there."""

    counts: tuple[int, ...]
    means: tuple[Fraction, ...]
    path: tuple[Run, ...]


@dataclass(frozen=True)
class Exploration:
    """With noise or a range of c: how often each rival can be played in rounds 1..τ.

    `fewest` and `most` list the rivals in order. `stretches` cut the target's own plays.
    """

    fewest: tuple[int, ...]
    most: tuple[int, ...]
    stretches: tuple[int, ...]


@dataclass(frozen=True)
class LockIn:
    """Δ with a `switch`, a lower bound on it with an `exploration`. `stretches` sum to it."""

    rounds: int
    stretches: tuple[int, ...]
    closed_form: int | None = None
    switch: Switch | None = None
    exploration: Exploration | None = None


@dataclass(frozen=True)
class Dominance:
    """Theorem 4.3: its inequality, with the rivals frozen, at this honeypot's length.

    The shortest honeypot after which the real follower picks the target follows `path`.
    """

    frozen: bool
    shortest_honeypot: int | None = None
    path: tuple[Run, ...] | None = None


@dataclass(frozen=True)
class WholeHorizon:
    total_at_least: Fraction
    beats_sse: bool


@dataclass(frozen=True)
class Survival:
    """The attack is accepted at this smaller σ."""

    sigma: Fraction
    lock_in: LockIn
    margin: Fraction


@dataclass(frozen=True)
class FloorWitness:
    """After `warm_up` rounds every played index is at least `level`, which caps the plays."""

    warm_up: int
    level: Fraction
    caps: tuple[int, ...]


@dataclass(frozen=True)
class LastPlay:
    """The multiplier λ on an action's last play, and the count of plays near its best use."""

    action: Action
    weight: Fraction
    plays: int


@dataclass(frozen=True)
class Cell:
    """The least played index lies between `start` and the next cell's; ν is `rate`."""

    start: Fraction
    rate: Fraction
    multipliers: tuple[LastPlay, ...]


@dataclass(frozen=True)
class CeilingWitness:
    warm_up: int
    scaled: bool  # whether indices are compared after scaling them to the last round's clock
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class LimitWitness:
    mix: Mixture
    action: Action
    multipliers: tuple[Fraction, ...]


@dataclass(frozen=True)
class Span:
    at_least: Fraction
    at_most: Fraction


@dataclass(frozen=True)
class Bounds:
    """What any leader can get. All but `limit` are totals over T rounds."""

    floor: Fraction
    ceiling: Fraction
    limit: Fraction
    verdict: BoundsVerdict
    follower_at_least: Fraction
    follower_under_commitment: Fraction
    follower_under_policy: Span
    policy: tuple[Mixture, ...]
    floor_witness: FloorWitness
    ceiling_witness: CeilingWitness
    limit_witness: LimitWitness


@dataclass(frozen=True)
class Certificate:
    kind: Literal["check", "sse"]
    instance: Instance
    sse: Sse | None = None
    verdict: Verdict | None = None
    scope: Scope | None = None
    attack: Attack | None = None
    obstacles: tuple[Obstacle, ...] | None = None
    quantities: Quantities | None = None
    honeypot_lp: Optimum | None = None
    exploit_lp: Optimum | None = None
    lock_in: LockIn | None = None
    dominance: Dominance | None = None
    margin: Fraction | None = None
    whole_horizon: WholeHorizon | None = None
    survives: Survival | None = None
    bounds: Bounds | None = None
