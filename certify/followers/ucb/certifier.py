"""How UCB is certified: its searches and its words."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from shlex import quote
from typing import TYPE_CHECKING

from certify.followers.certifier import AttackWords, Candidate, Certifier, Plots, WhyOpen
from certify.followers.ucb.appendix_d import test_attack
from certify.followers.ucb.search.bounds import find_bounds
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.words.attack import attack_words
from certify.followers.ucb.words.caveats import caveats
from certify.followers.ucb.words.small_c import too_small_c
from certify.games.lp.solver import Solver
from certify.kernel.game.values import Bounds, BoundsVerdict, Sse
from certify.kernel.ucb.settings import LIBRARY_PARAMETERS, Ucb, ucb_of
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance
from certify.model.instance import Instance
from certify.model.numbers import root_text, short_root, to_decimal
from certify.model.progress import Progress
from certify.pages.latex import latex_number

if TYPE_CHECKING:
    from certify.pages.coq import CoqPart


def _latex_root(square: Fraction) -> str:
    text = short_root(square)
    if not text.startswith("sqrt"):
        return latex_number(text)
    return rf"$\sqrt{{{latex_number(text[5:-1])[1:-1]}}}$"


class UcbCertifier(Certifier):
    policy_cue = "Coming action"
    floor_reason = (
        "a cap on the plays of each poorly paid action, whose index soon stays below the others'."
    )
    ceiling_reason = (
        "what an action must have been paid by its last play, for its index to be on top then."
    )

    def find_bounds(self, instance: Instance, sse: Sse, progress: Progress) -> Bounds:
        if isinstance(instance, CoverageInstance):
            return find_bounds(FloatInstance(instance.two_rows()), sse, progress, is_coverage=True)
        return find_bounds(FloatInstance(instance), sse, progress)

    def rule(self, instance: Instance) -> str:
        clock = "ln t" if ucb_of(instance).clock == "round" else "ln(t − 1)"
        start = (
            "starts from its past" if instance.history else "first plays each action once, in order"
        )
        return (
            f"The follower {start}. From then on it plays the largest mean + c·√({clock} / N), "
            "where N counts its plays of that action. Ties go to the lowest action. Nothing here "
            "speaks of any other learner."
        )

    def floor_needs(self, instance: Instance) -> str:
        return (
            "Steering assumes a leader who sees the follower's statistics and knows its tie rule."
        )

    def leader_sees(self, instance: Instance) -> str:
        if instance.is_noisy or ucb_of(instance).is_range:
            return super().leader_sees(instance)
        return "your past choices, which give away the next one when rewards are exact"

    def fixed_flags(self, instance: Instance) -> str:
        ucb = ucb_of(instance)
        return f" --c {quote(root_text(ucb.c_squared[0]))}" * ucb.is_range

    def caveats(self, certificate: Certificate) -> Iterable[str]:
        return caveats(certificate)

    def why_open(
        self, instance: Instance, verdict_for: Callable[[Instance], BoundsVerdict]
    ) -> Iterable[WhyOpen]:
        return too_small_c(instance, verdict_for)

    def candidates(self, instance: Instance) -> list[Candidate]:
        """With noise, little is proved below c = 2σ. A library's own parameter is c/√2."""
        spread = instance.upper.follower.most() - instance.lower.follower.least() or Fraction(1)
        usual = max(3 * instance.noise.sigma if instance.noise else Fraction(0), spread / 10)
        values = (usual * 3 / 4, usual, 2 * usual, 2 * (usual + spread))
        own = instance.follower
        key = LIBRARY_PARAMETERS[own.library] if isinstance(own, Ucb) and own.library else None
        scale = Fraction(7, 10) if key else Fraction(1)
        return [{key or "c": Fraction(to_decimal(c * scale, 2))} for c in values]

    def limit(self, bounds: Bounds) -> Fraction | None:
        return bounds.limit if isinstance(bounds, UcbBounds) else None

    def test_attack(
        self, certificate: Certificate, sse: Sse | None, solver: Solver, progress: Progress
    ) -> tuple[Certificate, list[str]]:
        if isinstance(certificate.instance, CoverageInstance):
            return certificate, []
        return test_attack(certificate, sse, solver, progress)

    def attack_words(self, certificate: Certificate) -> AttackWords:
        return attack_words(certificate)

    def plots(self, certificate: Certificate, progress: Progress) -> Plots:
        from certify.followers.ucb.words.figures import plots_of

        return plots_of(certificate, progress)

    def latex_setting(self, instance: Instance) -> tuple[str, str]:
        return "$c$", "--".join(map(_latex_root, dict.fromkeys(ucb_of(instance).c_squared)))

    def coq_part(self, certificate: Certificate) -> "CoqPart":
        from certify.followers.ucb.coq.export import coq_part

        return coq_part(certificate)


CERTIFIER = UcbCertifier()
