"""The claims of `check` and `sse`, with their witnesses. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.kernel.game.values import Bounds, Span, Sse
from certify.kernel.require import needed
from certify.kernel.ucb.values import (
    Attack,
    Dominance,
    LockIn,
    Obstacle,
    Optimum,
    Quantities,
    Scope,
    Survival,
    Verdict,
    WholeHorizon,
)
from certify.model.game import Mixture
from certify.model.instance import Instance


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

    @property
    def commitment(self) -> tuple[Span, Span]:
        """Per round under honest commitment: what the leader earns (V), and the follower."""
        sse = needed(self.sse, "sse")
        reward = self.instance.game.follower.expected(sse.mix, sse.response)
        return Span(sse.value, sse.value), Span(reward, reward)

    @property
    def committed_mix(self) -> Mixture:
        return needed(self.sse, "sse").mix
