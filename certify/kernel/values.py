"""The claims of `check` and `sse`, with their witnesses. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.kernel.game.values import Bounds, Span, Sse
from certify.kernel.require import needed
from certify.kernel.ucb import values as ucb
from certify.model.game import Mixture
from certify.model.instance import Instance


@dataclass(frozen=True)
class Certificate:
    kind: Literal["check", "sse"]
    instance: Instance
    sse: Sse | None = None
    verdict: ucb.Verdict | None = None
    scope: ucb.Scope | None = None
    attack: ucb.Attack | None = None
    obstacles: tuple[ucb.Obstacle, ...] | None = None
    quantities: ucb.Quantities | None = None
    honeypot_lp: ucb.Optimum | None = None
    exploit_lp: ucb.Optimum | None = None
    lock_in: ucb.LockIn | None = None
    dominance: ucb.Dominance | None = None
    margin: Fraction | None = None
    whole_horizon: ucb.WholeHorizon | None = None
    survives: ucb.Survival | None = None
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
