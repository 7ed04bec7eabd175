"""The claims about a UCB follower, with their witnesses. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Literal

from certify.kernel.game.values import Action, Bounds, Weighted
from certify.model.game import Mixture

if TYPE_CHECKING:
    from certify.kernel.ucb.phased.values import FloorCell, PhasedWitness
    from certify.kernel.ucb.setbacks import Exploration as Exploration
    from certify.kernel.ucb.setbacks import Obstacle as Obstacle
    from certify.kernel.ucb.setbacks import Survival as Survival
else:  # Only a certificate that holds one of these loads its shape.
    FloorCell = Annotated[dict, "certify.kernel.ucb.phased.values:FloorCell"]
    PhasedWitness = Annotated[dict, "certify.kernel.ucb.phased.values:PhasedWitness"]
    Exploration = Annotated[dict, "certify.kernel.ucb.setbacks:Exploration"]
    Obstacle = Annotated[dict, "certify.kernel.ucb.setbacks:Obstacle"]
    Survival = Annotated[dict, "certify.kernel.ucb.setbacks:Survival"]

Verdict = Literal["accepted", "rejected", "undecided"]
Scope = Literal["given", "best_found", "none_admissible"]


@dataclass(frozen=True)
class Attack:
    target: Action
    honeypot: Mixture
    exploit: Mixture
    honeypot_rounds: int


@dataclass(frozen=True)
class Quantities:
    """The target pays the follower α in the honeypot, where the best rival pays β, and ρ in the
    exploit, γ less than the best rival. The leader earns L* a locked round, and at least H_min in
    each of the τ rounds before. z is the largest α − β of any honeypot.
    """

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
class Streak:
    """The follower plays one action for some rounds on end."""

    action: Action
    rounds: int


@dataclass(frozen=True)
class Switch:
    """The follower's exact state after round τ, and the path from its opening to there."""

    counts: tuple[int, ...]
    means: tuple[Fraction, ...]
    path: tuple[Streak, ...]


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
    path: tuple[Streak, ...] | None = None


@dataclass(frozen=True)
class WholeHorizon:
    total_at_least: Fraction
    beats_sse: bool


@dataclass(frozen=True)
class FloorWitness:
    """After `warm_up` rounds every played index is at least `level`, which caps the plays."""

    warm_up: int
    level: Fraction
    caps: tuple[int, ...]
    higher_cells: tuple[FloorCell, ...] | None = None  # only beside a phased witness


@dataclass(frozen=True)
class LastPlay:
    """The multiplier λ on an action's last play, and the count of plays near its best use."""

    action: Action
    weight: Fraction
    plays: int


@dataclass(frozen=True)
class LevelCell:
    """The case that the least played index lies from `start` to the next cell's. ν is `rate`."""

    start: Fraction
    rate: Fraction
    multipliers: tuple[LastPlay, ...]


@dataclass(frozen=True)
class CeilingWitness:
    warm_up: int
    scaled: bool  # whether indices are compared after scaling them to the last round's clock
    cells: tuple[LevelCell, ...]


@dataclass(frozen=True)
class LimitWitness:
    mix: Mixture
    action: Action
    multipliers: tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class UcbBounds(Bounds):
    """`limit` is W, the most that any leader earns per round in the long run."""

    limit: Fraction
    floor_witness: FloorWitness
    ceiling_witness: CeilingWitness | None = None
    phased_witness: PhasedWitness | None = None  # in place of the ceiling's
    limit_witness: LimitWitness
    blind_witness: FloorWitness | None = None
