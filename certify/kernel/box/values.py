"""What is claimed of every game in a box, with its witnesses. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.game.values import FaceWitness, Span, Weighted
from certify.kernel.require import needed
from certify.kernel.values import Certificate
from certify.model.game import Action, Mixture


@dataclass(frozen=True)
class FaceMultipliers:
    """The prices on two facts about a best commitment that is answered by one action.

    That action pays the follower no less than each rival, and the leader earns at least V's
    lower bound.
    """

    rivals: tuple[Weighted, ...]
    earning: Fraction


@dataclass(frozen=True)
class SseRange:
    """Bounds on V, and on what the follower earns by best-responding to the game's own commitment.

    `mix` earns at least `at_least`. Each of the three witnesses has an entry for each action.
    """

    at_least: Fraction
    at_most: Fraction
    mix: Mixture
    follower: Span
    at_most_witness: tuple[FaceMultipliers, ...]
    follower_at_least_witness: tuple[FaceMultipliers, ...]
    follower_at_most_witness: tuple[FaceMultipliers, ...]


@dataclass(frozen=True)
class Robust:
    """`mix` earns `value` in every game, against any best response. No mixture beats `at_most`.

    `plain_value` is the same guarantee for `plain_mix`, the middle game's commitment. `at_most` is
    a bound on V in one game, whose follower payoffs are low for `lowered` and high elsewhere.
    """

    mix: Mixture
    value: Fraction
    plain_mix: Mixture
    plain_value: Fraction
    at_most: Fraction
    lowered: tuple[Action, ...]
    witnesses: tuple[FaceWitness, ...]


@dataclass(frozen=True)
class BoxCertificate(Certificate):
    """No one V is claimed, so `sse` is None. In JSON, `sse_range` takes its key."""

    sse_range: SseRange | None = None
    robust: Robust | None = None

    @property
    def commitment(self) -> tuple[Span, Span]:
        found = needed(self.sse_range, "sse")
        return Span(found.at_least, found.at_most), found.follower

    @property
    def committed_mix(self) -> Mixture:
        return needed(self.sse_range, "sse").mix
