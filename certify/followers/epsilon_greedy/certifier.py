"""How ε-greedy is certified."""

from collections.abc import Iterator
from fractions import Fraction

from certify.followers.certifier import AboutBounds, Candidate
from certify.followers.drawn import NO_TOTALS, DrawnCertifier, with_totals
from certify.followers.epsilon_greedy.ceiling import HurdleSearch
from certify.followers.epsilon_greedy.floor import steering_policy
from certify.followers.float_box import FloatBox
from certify.kernel.epsilon_greedy.bounds import greedy_of
from certify.kernel.epsilon_greedy.ceiling import ceiling, guarantee
from certify.kernel.epsilon_greedy.floor import floor_risk, policy_totals
from certify.kernel.epsilon_greedy.values import GreedyBounds, SteeringWitness
from certify.kernel.game.drawn import proved_totals, require_few_actions
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import short
from certify.model.progress import Progress


class EpsilonGreedyCertifier(DrawnCertifier):
    policy_cue = "Favoured action"
    policy_when = "favours"
    floor_reason = "a cap on the rounds in which a rival is greedy, since each one lowers its mean."
    ceiling_reason = "what an action must have been paid, for its mean to stay above a rival's."

    def find_bounds(self, instance: Instance, sse: Sse, progress: Progress) -> Bounds:
        greedy = greedy_of(instance)
        require_few_actions(instance)
        progress("the floor", 0, 1)
        box = FloatBox(instance)
        policies: list[tuple[tuple[Mixture, ...], SteeringWitness | None]] = [
            (box.safest_policy(), None)
        ]
        if box.n > 1:
            policies.append(steering_policy(box, greedy, sse.response))
        judged = ((policy_totals(instance, greedy, *each), *each) for each in policies)
        steered, policy, witness = max(judged, key=lambda each: each[0].floor)
        progress("the ceiling", 0, 1)
        hurdles = HurdleSearch(box, greedy.epsilon)
        found = GreedyBounds(
            **NO_TOTALS,
            policy=policy,
            floor_witness=witness,
            ceiling_witness=hurdles.ceiling_witness(),
            guarantee_witness=hurdles.guarantee_witness(),
        )
        most = ceiling(instance, greedy, found.ceiling_witness)
        least = guarantee(instance, greedy, found.guarantee_witness)
        return with_totals(found, proved_totals(instance, steered, most, least), instance, sse)

    def candidates(self, instance: Instance) -> list[Candidate]:
        return [{"epsilon": Fraction(percent, 100)} for percent in (1, 3, 10, 30)]

    def rule(self, instance: Instance) -> str:
        start = "starts from its past" if instance.history else "starts with every mean at 0"
        epsilon = short(greedy_of(instance).epsilon)
        return (
            f"With the chance ε = {epsilon} the follower draws among all actions. Otherwise it "
            "plays the greedy one, which has the largest mean reward; ties may go any way. It "
            f"{start}, and learns in every round."
        )

    def floor_needs(self, instance: Instance) -> str:
        if instance.is_exact:
            return "With exact rewards, past actions and the tie rule tell a leader how to steer."
        return "Steering assumes a leader who sees which action has the largest mean."

    def leader_sees(self, instance: Instance) -> str:
        if instance.is_exact:
            return "your past choices, which give away your favourite when rewards are exact"
        return "which action has paid you best so far"

    def risk(self, instance: Instance) -> Fraction:
        return floor_risk(instance, greedy_of(instance))

    def caveats(self, certificate: Certificate) -> Iterator[str]:
        yield from super().caveats(certificate)
        instance = certificate.instance
        if certificate.bounds and (risk := self.risk(instance)) != greedy_of(instance).delta:
            yield AboutBounds(
                f"The floor takes the noise's δ = {short(risk)}, which is below the follower's."
            )


CERTIFIER = EpsilonGreedyCertifier()
