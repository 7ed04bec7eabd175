"""The settings of a guard."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.regret.settings import Ranged
from certify.kernel.swap_hedge.settings import SwapHedge
from certify.model.errors import FieldError
from certify.model.instance import Settings


@dataclass(frozen=True, kw_only=True)
class Guard(Ranged):
    """Plays what `learner` proposes, or with the chance `explore` a uniformly drawn action.

    When a is proposed and y is played with the chance p, it adds
    (reward − ½)·(1[y = k] − 1[y = a])/p to D_ak for every k. Once Σ_j max_k D_jk exceeds
    `trip_at`, a fresh swap-hedge with the rate `eta` takes over for good. No proof looks at
    `learner`, which is only here for the record.
    """

    learner: Settings
    explore: Fraction
    trip_at: Fraction
    eta: Fraction

    kind = "guard"

    def __post_init__(self) -> None:
        self.successor()
        if not 0 < self.explore <= Fraction(1, 2):
            raise FieldError("follower.explore", "must be above 0, and at most 1/2")
        if self.trip_at < 0:
            raise FieldError("follower.trip_at", "must be 0 or more")

    def successor(self) -> SwapHedge:
        return SwapHedge(eta=self.eta, range=self.range)

    @property
    def description(self) -> str:
        return f"{self.learner.description} under a guard"
