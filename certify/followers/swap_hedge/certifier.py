"""How swap-hedge is certified."""

from math import log, sqrt

from certify.followers.certifier import Candidate
from certify.followers.drawn import near
from certify.followers.regret.certifier import RegretCertifier, scaling_words
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.require import needed_as
from certify.kernel.swap_hedge.bounds import promise_of
from certify.kernel.swap_hedge.settings import SwapHedge
from certify.model.instance import Instance
from certify.model.numbers import decimal_text


class SwapHedgeCertifier(RegretCertifier):
    def promise_of(self, instance: Instance) -> RegretPromise:
        return promise_of(instance)

    def candidates(self, instance: Instance) -> list[Candidate]:
        # The default rate is best if every loss is 1. This one is best if they average a half.
        return [{}, *near("eta", sqrt(4 * log(instance.game.n) / instance.rounds))[1:]]

    def rule(self, instance: Instance) -> str:
        hedge = needed_as(SwapHedge, instance.follower, "follower")
        return (
            "The follower is swap-hedge. For each action it learns what to play in that action's "
            f"place, by exponential weights with the rate η = {decimal_text(hedge.eta)}, and "
            f"draws from the distribution that those swaps leave unchanged. {scaling_words(hedge)}"
        )


CERTIFIER = SwapHedgeCertifier()
