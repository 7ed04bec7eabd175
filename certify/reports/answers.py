"""The owner's five questions, answered in her words. She is taken to have read no paper."""

from collections.abc import Sequence
from dataclasses import astuple
from fractions import Fraction

from certify.followers.certifier import WhyOpen, attack_of, certifier_of
from certify.kernel.gain import gain_range, loss_range
from certify.kernel.game.bounds import bases, best_floor, verdict_of
from certify.kernel.game.values import Bounds, BoundsVerdict
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance
from certify.model.numbers import short
from certify.pages.commands import sentence_blocks
from certify.pages.page import Block, Section, Tone
from certify.pages.words import at_least, at_most, sentence_case, shares_words, span_words
from certify.reports.security import answers_words

TONES: dict[BoundsVerdict, Tone] = {"exploitable": "alarm", "no_gain": "neutral", "open": "caution"}
TO_DEFEND = "To compare the fixes, each with its proof, run: certify defend INSTANCE"
_DIGITS = 3


def overall_verdict(certificate: Certificate) -> BoundsVerdict:
    if certificate.bounds:
        return verdict_of(certificate)
    whole = certificate.whole_horizon
    return "exploitable" if whole and whole.beats_sse else "open"


class Answers:
    """`source` is how a suggested command names the instance."""

    def __init__(self, certificate: Certificate, notes: Sequence[str], source: str) -> None:
        self.certificate, self.instance = certificate, certificate.instance
        self.verdict, self.source = overall_verdict(certificate), source
        self.why_open = [note for note in notes if isinstance(note, WhyOpen)]
        self.leader = self.instance.leader_name or "the other side"
        self.learner = self.instance.follower_name or "your learner"

    def headline(self) -> str:
        return sentence_case(
            {
                "exploitable": f"{self.leader} can exploit {self.learner}.",
                "no_gain": f"nobody gains by deceiving {self.learner}.",
                "open": f"it is undecided whether {self.leader} can exploit {self.learner}.",
            }[self.verdict]
        )

    def sections(self, change: Sequence[Block] = ()) -> list[Section]:
        """`change` answers the last question. Without it, the answer is the command to run."""
        texts = {"Can I be exploited?": [self._exploited(), *self.why_open]}
        if bounds := self.certificate.bounds:
            texts["What can it cost me?"] = [self._cost(bounds)]
            texts[f"What must {self.leader} see and do?"] = [self._attack(bounds)]
            texts["How sure is this?"] = [self._certainty(bounds)]
        sections = [
            Section(question, [b for text in parts for b in sentence_blocks(text, self.source)])
            for question, parts in texts.items()
        ]
        change = change or sentence_blocks(TO_DEFEND, self.source)
        return [*sections, Section("What should I change?", change)]

    def _if_mean(self, bound: str, words: str = " on average") -> str:
        """The words, where this bound is on the mean over runs only."""
        basis = self.certificate.bounds and self.certificate.bounds.basis
        return words * (getattr(basis, bound, None) == "expectation")

    def _exploited(self) -> str:
        if (gains := gain_range(self.certificate)) is None:
            if self.verdict == "exploitable":
                return f"Yes. By the attack below, {self.leader} earns more than by honest play."
            return "Undecided, which does not mean safe."
        value = span_words(self.certificate.commitment[0], _DIGITS)
        honest = f"the {value} of honest play (it announces one strategy, and you answer best)"
        more = f"more per round{self._if_mean('ceiling', ', on average,')} than {honest}"
        if self.verdict == "exploitable" and self._if_mean("ceiling") != self._if_mean("floor"):
            return (
                f"Yes. {sentence_case(self.leader)} can earn {at_least(gains[0], _DIGITS)} more "
                f"per round than {honest}, and on average at most "
                f"{at_most(gains[1], _DIGITS)} more."
            )
        if self.verdict == "exploitable":
            gain = f"{at_least(gains[0], _DIGITS)} to {at_most(gains[1], _DIGITS)}"
            return f"Yes. {sentence_case(self.leader)} can earn {gain} {more}."
        if self.verdict == "no_gain":
            return f"No. Whatever it does, {self.leader} earns no {more}. It can still hurt you."
        return (
            f"Undecided, which does not mean safe. No attack is proved to earn {self.leader} "
            f"{more}, but a gain of up to {at_most(gains[1], _DIGITS)} is not "
            "ruled out."
        )

    def _cost(self, bounds: Bounds) -> str:
        instance, honest = self.instance, self.certificate.commitment[1]
        least, most = loss_range(self.certificate) or (Fraction(0), Fraction(0))
        unit = f" {instance.unit}" if instance.unit else ""
        mean, sure = self._if_mean("follower_at_least"), self._if_mean("floor")
        if most <= 0:
            return f"Nothing. You earn at least as much{mean} as under honest play."
        whole = f"the {span_words(honest, _DIGITS)} that honest play gives you"
        base = honest.at_most  # in a game whose honest play pays less, a smaller share is lost
        if instance.lower.follower.least() < 0:  # a share of a negative reward means nothing
            whole = "the span from your worst reward to your best"
            base = instance.upper.follower.most() - instance.lower.follower.least()
        percent = 100 * most / (base or most)
        text = (
            f"Up to {at_most(most, _DIGITS)}{unit} per round{mean}, which is "
            f"{at_most(percent, 2)}% of {whole}, or "
            f"{at_most(most * instance.rounds, _DIGITS)} over all {instance.rounds:,} rounds."
        )
        steered = honest.at_least - bounds.follower_under_policy.at_most / instance.rounds
        if self.verdict == "exploitable" and self._is_policy_best(bounds) and steered > 0:
            harm = f"{at_least(steered, _DIGITS)} per round{sure}"
            return f"{text} The attack below costs you at least {harm}."
        if least > 0:
            why = "without gaining" if self.verdict == "no_gain" else "whether or not it gains"
            harm = f"can cost you at least {at_least(least, _DIGITS)} per round{sure}, {why}"
            return f"{text} {sentence_case(self.leader)} {harm}."
        return text

    def _is_policy_best(self, bounds: Bounds) -> bool:
        return bounds.floor == best_floor(self.certificate)

    def _policy(self, bounds: Bounds) -> str:
        game, policy = self.instance.game, bounds.policy
        when = certifier_of(self.instance).policy_when
        if isinstance(self.instance, CoverageInstance) and len(policy) > 1:
            return answers_words(self.instance, policy, f"{self.learner} {when}")
        paid = [game.follower.expected(mix, action) for action, mix in enumerate(policy)]
        target = paid.index(max(paid))
        own, others = policy[target], set(policy[:target] + policy[target + 1 :])
        if others <= {own}:
            return f"plays {shares_words(self.instance, own)} in every round"
        rest = shares_words(self.instance, *others) if len(others) == 1 else "other answers"
        return (
            f"plays {shares_words(self.instance, own)} when {self.learner} {when} "
            f"{game.follower_name(target)}, and {rest} otherwise"
        )

    def _attack(self, bounds: Bounds) -> str:
        if self.verdict == "no_gain":
            mean = self._if_mean("ceiling")
            return f"Nothing that it can see or do earns it more than honest play{mean}."
        instance, blind, attack = self.instance, bounds.blind, attack_of(self.certificate)
        if self.verdict == "open":
            certifier = certifier_of(instance)
            sees = certifier.leader_sees(instance)
            return (
                "That is not known. No attack is proved to pay, even if it knows the payoffs"
                f"{sees and f' and sees {sees}'}. To search for one in simulation, run: "
                f"certify simulate INSTANCE --leader searched{certifier.fixed_flags(instance)}"
            )
        if blind and blind.floor == best_floor(self.certificate):
            sees, does = "", f"plays {shares_words(instance, blind.mix)} in every round"
        elif attack and not self._is_policy_best(bounds):
            sees, does = "your choices", attack.plan
        else:
            sees, does = certifier_of(instance).leader_sees(instance), self._policy(bounds)
        needs = f"and see {sees}" if sees else "and need see nothing"
        text = f"It must know the payoffs, {needs}. It {does}."
        if blind and sees:
            gain = blind.floor / instance.rounds - self.certificate.commitment[0].at_most
            if gain > 0:
                return f"{text} Seeing nothing, it still gains {at_least(gain, _DIGITS)}."
            return f"{text} Whether it can gain while seeing nothing is not known."
        return text

    def _certainty(self, bounds: Bounds) -> str:
        instance = self.instance
        basis, risk = bases(instance, bounds.basis), certifier_of(instance).risk(instance)
        doubt = instance.box.delta if instance.box else Fraction(0)

        def holds(of: str) -> str:
            if of == "expectation":
                return "on average over runs, not in each run"
            if of == "certain":
                return "in every run"
            chance = short(100 * max(1 - risk - doubt, Fraction(0)))
            return (
                f"with a chance of at least {chance}%"
                if doubt
                else f"in at least {chance}% of runs"
            )

        attack, gain, loss = map(holds, astuple(basis))
        scope = f"{'each' if self.verdict == 'open' else 'it'} holds {attack}"
        if gain == loss != attack:
            scope = f"what the attack earns holds {attack}; the upper limits hold {gain}"
        elif gain != loss:
            scope = (
                f"what the attack earns holds {attack}; the limit on its gain holds {gain}; "
                f"the limit on your loss holds {loss}"
            )
        payoffs = "lie in their ranges" if instance.box else "are right"
        proved = "Only the limits above are proved" if self.verdict == "open" else "Proved"
        return (
            f"{proved}: {scope}. That assumes that the payoffs {payoffs}"
            f"{instance.box.doubt.replace(' that', ', which') if instance.box else ''}, and that "
            f"{self.learner} is {instance.learner.description}."
        )
