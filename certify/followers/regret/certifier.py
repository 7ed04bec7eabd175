"""How a follower that keeps a promise about its regret is certified."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from certify.followers.drawn import NO_TOTALS, DrawnCertifier, with_totals
from certify.followers.float_box import FloatBox, short_mixture
from certify.followers.regret.ceiling import ceiling_witness
from certify.followers.regret.coverage import CoverageSearch
from certify.followers.regret.float_promise import FloatPromise
from certify.followers.regret.floor import margin_policy
from certify.games.lp.minimax import safest_mixture
from certify.games.scaled import Floats
from certify.games.sse import weighted
from certify.kernel.game.drawn import require_few_actions
from certify.kernel.game.values import Blind, Bounds, Sse
from certify.kernel.regret.bounds import mixture_totals, proved_by
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.regret.settings import Ranged
from certify.kernel.regret.values import RegretBounds
from certify.model.instance import Instance
from certify.model.numbers import short
from certify.model.progress import Progress


def _safest_for_follower(promise: FloatPromise) -> Floats:
    if promise.box.resources:
        return CoverageSearch(promise).safest()
    losses = -promise.box.least_rewards
    by_phase = promise.explored(losses, losses) + promise.regret[:, :, None]
    return safest_mixture(np.vstack(list(by_phase)))[1]


def scaling_words(settings: Ranged) -> str:
    least, most = map(short, settings.range)
    return (
        f"It starts fresh, learns in every round, and takes rewards to lie from {least} to {most}. "
        "The proof is of this rule in exact arithmetic."
    )


class RegretCertifier(DrawnCertifier):
    policy_cue = "Your action"
    floor_reason = "the follower's regret, which limits its plays of actions that pay it less."
    ceiling_reason = "the follower's regret, since a leader gains only what the follower regrets."

    def promise_of(self, instance: Instance) -> RegretPromise:
        raise NotImplementedError

    def find_bounds(self, instance: Instance, sse: Sse, progress: Progress) -> Bounds:
        promise = self.promise_of(instance)
        require_few_actions(instance)
        progress("the floor", 0, 1)
        box = FloatBox(instance)
        floats = FloatPromise(box, promise)
        policy, floor_witness = max(
            [(box.safest_policy(), None), margin_policy(floats, sse.response)],
            key=lambda each: mixture_totals(instance, promise, *each).floor,
        )
        progress("the ceiling", 0, 1)
        safest = _safest_for_follower(floats)
        found = RegretBounds(
            **NO_TOTALS,
            policy=policy,
            floor_witness=floor_witness,
            ceiling_witness=ceiling_witness(floats, safest),
            guarantee_witness=weighted(range(box.n), short_mixture(safest)),
        )
        found = with_totals(found, proved_by(promise, instance, found), instance, sse)
        return replace(found, blind=Blind(found.floor, policy[0]))

    def floor_needs(self, instance: Instance) -> str:
        return "That leader plays one fixed mixture, and need see nothing."

    def leader_sees(self, instance: Instance) -> str:
        return ""

    def risk(self, instance: Instance) -> Fraction:
        """Each bound is on a mean over runs, which takes in the noise."""
        return Fraction(0)
