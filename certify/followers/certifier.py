"""What a follower needs in order to be certified: a search for its bounds, and words for them.

Nothing here is trusted. The kernel checks whatever a search returns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from certify.followers.table import follower_named
from certify.kernel.game.values import Bounds, BoundsVerdict, Sse
from certify.kernel.values import Certificate
from certify.model.errors import InputError
from certify.model.instance import Instance
from certify.model.progress import Progress
from certify.pages.page import Block, Claim, Paragraph, Plot

if TYPE_CHECKING:
    from certify.games.lp.solver import Solver
    from certify.pages.coq import CoqPart

# By name, a plot or the reason why there is none.
Plots = Mapping[str, Plot | Paragraph]
# Some of a follower's settings, by their keys. The others keep their defaults.
Candidate = Mapping[str, Fraction]


class AboutAttack(str):
    """A caveat that is shown beside the follower's own attack. Most go with its rule."""


class AboutBounds(str):
    """A caveat that is shown beside the floor and the ceiling."""


class AboutCommitment(str):
    """A caveat that is shown beside V."""


class WhyOpen(str):
    """A reason why the verdict is open, which is shown in the first answer."""


@dataclass(frozen=True)
class AttackWords:
    """An attack that is tested on one kind of follower only, as each kind of output tells it."""

    title: str
    meaning: str  # of the certificate's verdict
    plan: str  # what its leader does, as a clause for a reader who knows no theory
    rows: Sequence[tuple[str, str]]  # for the terminal
    story: Sequence[Block]
    claims: Sequence[Claim]


class Certifier:
    """A subclass gives `find_bounds` and `rule`, and its three texts. The rest is optional."""

    policy_cue: str  # what `bounds.policy` answers, such as "Coming action"
    policy_when = "is about to pick"  # the same in a sentence, before an action's name
    floor_reason: str  # what the floor rests on, in a clause
    ceiling_reason: str

    def find_bounds(self, instance: Instance, sse: Sse, progress: Progress) -> Bounds:
        """Raises InputError for an instance outside the proofs, and Undecided past a budget.

        The caller sets `verdict` and `follower_under_commitment`. With payoff ranges, `sse` is
        that of the middle game, and only a guide.
        """
        raise NotImplementedError

    def rule(self, instance: Instance) -> str:
        """How the follower is taken to play, in whole sentences."""
        raise NotImplementedError

    def floor_needs(self, instance: Instance) -> str:
        """What the leader who earns the floor must see, in a sentence."""
        raise NotImplementedError

    def leader_sees(self, instance: Instance) -> str:
        """What the leader who earns the floor must see of the owner's learner."""
        return "your learner's statistics"

    def risk(self, instance: Instance) -> Fraction:
        """The chance that a bound whose basis is a probability fails."""
        return instance.noise.delta if instance.noise and instance.is_noisy else Fraction(0)

    def fixed_flags(self, instance: Instance) -> str:
        """What `simulate` must be told of settings that are only known to lie in a range."""
        return ""

    def caveats(self, certificate: Certificate) -> Iterable[str]:
        """What the certificate leaves out, and what its model takes for granted."""
        return ()

    def why_open(
        self, instance: Instance, verdict_for: Callable[[Instance], BoundsVerdict]
    ) -> Iterable[WhyOpen]:
        """Reasons for an open verdict that take checks of other settings to find."""
        return ()

    def candidates(self, instance: Instance) -> list[Candidate]:
        """A few settings of this follower that are worth certifying for the instance's game."""
        return [{}]

    def limit(self, bounds: Bounds) -> Fraction | None:
        """The most that any leader earns per round in the long run, where that is claimed."""
        return None

    def test_attack(
        self, certificate: Certificate, sse: Sse | None, solver: Solver, progress: Progress
    ) -> tuple[Certificate, list[str]]:
        """Adds this follower's own sections to a certificate that has at most V, with notes."""
        return certificate, []

    def attack_words(self, certificate: Certificate) -> AttackWords | None:
        return None

    def plots(self, certificate: Certificate, progress: Progress) -> Plots:
        return {}

    def latex_setting(self, instance: Instance) -> tuple[str, str] | None:
        """The heading and the cell, in LaTeX, of the one setting that a table should show."""
        return None

    def coq_part(self, certificate: Certificate) -> CoqPart | None:
        """This follower's theorems. Without any, an export proves V and names the rest."""
        return None


def certifier_of(instance: Instance) -> Certifier:
    kind = instance.learner.kind
    if (module := follower_named(kind).certifier) is None:
        raise InputError(
            f"follower: nothing can be proved about {kind}; to attack it in simulation, run: "
            f"certify simulate INSTANCE --follower {kind} --leader searched"
        )
    certifier: Certifier = resolve_name(module).CERTIFIER
    return certifier


def caveats(certificate: Certificate) -> Iterable[str]:
    if certificate.kind == "sse" or certificate.instance.follower is None:
        return ()
    return certifier_of(certificate.instance).caveats(certificate)


def attack_of(certificate: Certificate) -> AttackWords | None:
    if certificate.kind == "sse" or certificate.instance.follower is None:
        return None
    return certifier_of(certificate.instance).attack_words(certificate)
