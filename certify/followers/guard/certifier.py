"""How any learner under a guard is certified."""

from collections.abc import Iterator
from fractions import Fraction
from math import log

from certify.followers.certifier import AboutBounds, Candidate
from certify.followers.drawn import near
from certify.followers.regret.certifier import RegretCertifier, scaling_words
from certify.kernel.guard.bounds import promise_of
from certify.kernel.guard.settings import Guard
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.require import needed_as
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text


class GuardCertifier(RegretCertifier):
    def promise_of(self, instance: Instance) -> RegretPromise:
        return promise_of(instance)

    def candidates(self, instance: Instance) -> list[Candidate]:
        """`trip_at` keeps its default, which limits false alarms. The proof alone would take 0."""
        n = instance.game.n
        # Exploring costs about ε per round, and the threshold that it allows falls as 1/√ε.
        balanced = (n * (n * log(n) + 3) / instance.rounds) ** (1 / 3)
        return near("explore", 2 * balanced, most=Fraction(1, 2))

    def rule(self, instance: Instance) -> str:
        guard = needed_as(Guard, instance.follower, "follower")
        return (
            "The follower plays what its learner proposes, but with the chance "
            f"{decimal_text(guard.explore)} it draws among all actions. Once it estimates the "
            f"learner's swap regret above {decimal_text(guard.trip_at)}, swap-hedge with the rate "
            f"{decimal_text(guard.eta)} takes over for good. {scaling_words(guard)}"
        )

    def caveats(self, certificate: Certificate) -> Iterator[str]:
        yield from super().caveats(certificate)
        yield AboutBounds(
            "The bounds hold whatever learner is under the guard, and whatever its history. The "
            "guard itself starts fresh."
        )


CERTIFIER = GuardCertifier()
