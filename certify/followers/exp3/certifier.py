"""How EXP3 is certified."""

from collections.abc import Iterator
from fractions import Fraction
from math import log, sqrt

from certify.followers.certifier import Candidate
from certify.followers.drawn import near
from certify.followers.regret.certifier import RegretCertifier, scaling_words
from certify.kernel.exp3.bounds import promise_of
from certify.kernel.exp3.settings import Exp3
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.require import needed_as
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text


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
        yield (
            "The proof is of the rule in exact arithmetic. river's Exp3 does not scale rewards, "
            "and its weights overflow after about 709·n/γ rounds of the reward 1."
        )


CERTIFIER = Exp3Certifier()
