"""Claim `bounds` against ε-greedy, for leaders that do not see the follower's coming draw."""

from fractions import Fraction

from certify.kernel.epsilon_greedy.ceiling import ceiling, guarantee
from certify.kernel.epsilon_greedy.floor import floor_risk, policy_totals
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import GreedyBounds
from certify.kernel.game.bounds import ProvedTotals
from certify.kernel.game.drawn import check_drawn, proved_totals
from certify.kernel.require import needed_as
from certify.kernel.values import Certificate
from certify.model.errors import FieldError
from certify.model.instance import Instance
from certify.model.numbers import exact_text


def greedy_of(instance: Instance) -> EpsilonGreedy:
    if instance.noise and instance.noise.sigma and not instance.noise.bernoulli:
        raise FieldError(
            "noise",
            "the proof for epsilon-greedy covers exact and 0/1 rewards, and not noise given by "
            "`sigma`; write `noise: bernoulli` for 0/1 rewards, or run `certify simulate`",
        )
    return needed_as(EpsilonGreedy, instance.follower, "follower")


def proved(instance: Instance, bounds: GreedyBounds) -> ProvedTotals:
    greedy = greedy_of(instance)
    return proved_totals(
        instance,
        policy_totals(instance, greedy, bounds.policy, bounds.floor_witness),
        ceiling(instance, greedy, bounds.ceiling_witness),
        guarantee(instance, greedy, bounds.guarantee_witness),
    )


def check_bounds(certificate: Certificate) -> str:
    totals, instance = check_drawn(certificate, GreedyBounds, proved), certificate.instance
    if needed_as(GreedyBounds, certificate.bounds, "bounds").floor_witness is None:
        return totals
    risk = floor_risk(instance, greedy_of(instance)) + (instance.box.delta if instance.box else 0)
    chance = exact_text(1 - min(risk, Fraction(1)))
    return f"{totals}; the policy's totals hold with probability at least {chance}"
