"""How EXP3 is certified."""

from collections.abc import Iterator
from fractions import Fraction
from math import log, sqrt

from certify.followers.certifier import Candidate, WhyOpen
from certify.followers.drawn import near
from certify.followers.regret.certifier import RegretCertifier, scaling_words
from certify.kernel.exp3.bounds import promise_of
from certify.kernel.exp3.settings import Exp3
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.require import needed_as
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text, short

_LARGEST_LOG = 709  # of a float


class Exp3Certifier(RegretCertifier):
    def promise_of(self, instance: Instance) -> RegretPromise:
        return promise_of(instance)

    def candidates(self, instance: Instance) -> list[Candidate]:
        n = instance.game.n
        return near("gamma", sqrt(2 * n * log(n) / instance.rounds), most=Fraction(1))

    def rule(self, instance: Instance) -> str:
        exp3 = needed_as(Exp3, instance.follower, "follower")
        return (
            f"The follower is EXP3. With the chance γ = {decimal_text(exp3.gamma)} it draws among "
            "all n actions, and otherwise by their weights. A scaled reward r for an action of "
            f"chance p multiplies its weight by exp(γ·r/(n·p)). {scaling_words(exp3)}"
        )

    def caveats(self, certificate: Certificate) -> Iterator[str]:
        yield from super().caveats(certificate)
        instance = certificate.instance
        exp3 = needed_as(Exp3, instance.follower, "follower")
        if certificate.bounds and certificate.bounds.verdict == "open":
            yield WhyOpen(
                "Against EXP3 only fixed mixtures are proved. A leader that baits and then "
                "switches may earn more."
            )
        if exp3.range[0] != 0 or exp3.range[1] != 1:
            least, most = map(short, exp3.range)
            yield (
                f"Rewards from {least} to {most} are taken to be scaled to [0, 1], which river's "
                "Exp3 leaves to you."
            )
        best = (instance.upper.follower.most() - exp3.range[0]) / exp3.width
        growth = exp3.gamma * best / instance.game.n  # of the best weight's logarithm, per round
        if growth * instance.rounds > _LARGEST_LOG:
            yield (
                "The proof is of exact weights. Those of river's Exp3 can overflow from about "
                f"round {_LARGEST_LOG // growth:,}, and it then fails."
            )


CERTIFIER = Exp3Certifier()
