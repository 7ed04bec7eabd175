"""What the certifiers share for all followers that draw their action at random."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from certify.followers.certifier import AboutBounds, Candidate, Certifier
from certify.games.rounding import shortened
from certify.kernel.game.bounds import ProvedTotals
from certify.kernel.game.values import Bounds, Span, Sse
from certify.kernel.values import Certificate
from certify.model.instance import AttackKeys, Instance

OwnBounds = TypeVar("OwnBounds", bound=Bounds)
_ZERO = Fraction(0)
# For bounds that have their witnesses, and await the totals that the kernel gets from them.
NO_TOTALS: dict[str, Any] = {
    "floor": _ZERO,
    "ceiling": _ZERO,
    "verdict": "open",
    "follower_at_least": _ZERO,
    "follower_under_commitment": _ZERO,
    "follower_under_policy": Span(_ZERO, _ZERO),
}


def with_totals(bounds: OwnBounds, proved: ProvedTotals, instance: Instance, sse: Sse) -> OwnBounds:
    """The proved totals, each rounded the safe way to a short number."""
    leader, follower = instance.game.leader, instance.game.follower
    honest, span = instance.rounds * sse.value, proved.follower_under_policy
    return replace(
        bounds,
        floor=shortened(proved.floor, leader, honest),
        ceiling=-shortened(-proved.ceiling, leader, -honest),
        follower_at_least=shortened(proved.follower_at_least, follower),
        follower_under_policy=Span(
            shortened(span.at_least, follower), -shortened(-span.at_most, follower)
        ),
        basis=proved.basis,
    )


class DrawnCertifier(Certifier):
    def caveats(self, certificate: Certificate) -> Iterator[str]:
        instance, bounds = certificate.instance, certificate.bounds
        if instance.attack != AttackKeys():
            yield "The instance's `attack` is left out, since it is a test of UCB alone."
        if bounds is None:
            return
        yield AboutBounds(
            "A leader may see the past and the follower's state, but not its coming draw. One that "
            "can predict the draw may earn more than the ceiling."
        )
        if instance.is_noisy:
            yield AboutBounds("Totals are of mean payoffs, not of the 0/1 rewards that are drawn.")


def near(key: str, guess: float, most: Fraction | None = None) -> list[Candidate]:
    """Half a guess at one setting, the guess and its double, each to two digits."""
    values = (Fraction(f"{factor * guess or 1:.2g}") for factor in (1 / 2, 1, 2))
    return [{key: value} for value in dict.fromkeys(min(v, most or v) for v in values)]
