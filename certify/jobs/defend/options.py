"""The learners that the owner could run, each with its best certificate, and the one to choose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pkgutil import resolve_name
from typing import Literal

import numpy as np

from certify.followers.certifier import Certifier, WhyOpen
from certify.followers.choice import Choice, settled
from certify.followers.float_box import FloatBox
from certify.followers.keys import chosen
from certify.followers.table import certified_kinds, follower_named
from certify.formats.tree import Source, tree_of
from certify.games.coverage.floats import safest_coverage
from certify.games.lp.minimax import safest_mixture
from certify.jobs.check import Checked, check_instance
from certify.jobs.gates import Gates
from certify.kernel.gain import gain_range, loss_range
from certify.kernel.require import needed
from certify.model.errors import FieldError, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

Role = Literal["current", "retuned", "replacement", "guarded"]
NO_GATES = Gates({})
TUNED_PAYOFFS = 400  # a larger game gets one setting of each learner


@dataclass(frozen=True)
class Row:
    role: Role
    instance: Instance  # the owner's, with this row's follower, and her history if it keeps that


@dataclass(frozen=True)
class Unproved(Row):
    reason: str


@dataclass(frozen=True)
class Option(Row):
    """Its figures are per round. `passes` is None while a gate is open."""

    checked: Checked
    passes: bool | None

    @property
    def gain_at_most(self) -> Fraction:
        return needed(gain_range(self.checked.certificate), "bounds")[1]

    @property
    def loss_at_most(self) -> Fraction:
        return needed(loss_range(self.checked.certificate), "bounds")[1]

    @property
    def follower_at_least(self) -> Fraction:
        bounds = needed(self.checked.certificate.bounds, "bounds")
        return bounds.follower_at_least / self.instance.rounds


@dataclass(frozen=True)
class Advice:
    rows: Sequence[Option | Unproved]  # the owner's own comes first
    gates: Gates
    is_too_short: bool

    @property
    def instance(self) -> Instance:
        return self.rows[0].instance

    @property
    def options(self) -> list[Option]:
        return [row for row in self.rows if isinstance(row, Option)]

    @property
    def recommended(self) -> Option | None:
        """A proof that meets the owner's own limits helps her, however short the horizon."""
        best = best_of(self.options)
        return best if best.passes and (self.gates.limits or not self.is_too_short) else None

    @property
    def passes(self) -> bool | None:
        """False only if every option is proved to fail, and the owner's own is among them."""
        best = best_of(self.options).passes
        return None if best is False and isinstance(self.rows[0], Unproved) else best


def best_of(options: Sequence[Option]) -> Option:
    """By the gates, then her guarantee, then the leader's gain. A tie goes to the first."""
    ranks = {False: 0, None: 1, True: 2}
    return max(options, key=lambda o: (ranks[o.passes], o.follower_at_least, -o.gain_at_most))


def _judged(
    role: Role, instance: Instance, gates: Gates, checked: Checked | None = None
) -> Option | Unproved:
    if not follower_named(kind := instance.learner.kind).certifier:
        return Unproved(role, instance, f"certify has no proof about {kind}")
    try:
        checked = checked or check_instance(instance)
    except FieldError as error:
        return Unproved(role, instance, error.cause.partition(";")[0])
    except Undecided as error:
        return Unproved(role, instance, str(error))
    if checked.certificate.bounds is None:
        why = [note for note in checked.notes if isinstance(note, WhyOpen)]
        return Unproved(role, instance, why[-1].rstrip(".") if why else "no bounds were found")
    return Option(role, instance, checked, gates.passes(checked.certificate))


def _settings_to_try(instance: Instance, kind: str) -> list[Choice]:
    """What a candidate leaves unsaid takes its default. A guard takes her learner as it is."""
    certifier: Certifier = resolve_name(follower_named(kind).certifier or "").CERTIFIER
    candidates, game = certifier.candidates(instance), instance.game
    if game.m * game.n > TUNED_PAYOFFS:
        candidates = [candidates[(len(candidates) - 1) // 2]]
    own = Choice.of(instance.learner)
    own = replace(own, given=()) if own.kind == kind else own
    return [
        chosen(own, kind, {key: tree_of(value, Source(key)) for key, value in each.items()})
        for each in candidates
    ]


def _variants(instance: Instance, role: Role, kind: str) -> Iterator[Instance]:
    """A guard keeps her learner's past, and a replacement has none. Retuning may restart it."""
    choices, pasts = _settings_to_try(instance, kind), [instance.history]
    if role == "replacement":
        pasts = [None]
    elif role == "retuned" and instance.history:
        pasts.append(None)
        choices.append(Choice.of(instance.learner))
    for past in pasts:
        for choice in choices:
            try:
                variant = replace(instance, follower=choice.simplest, history=past)
            except FieldError:  # the horizon is too short for this learner's opening
                continue
            if settled(variant) != settled(instance):
                yield variant


def _alternatives(instance: Instance) -> Iterator[tuple[Role, str]]:
    own, kinds = instance.learner.kind, certified_kinds()
    if own in kinds:
        yield "retuned", own
    for kind in sorted(kinds, key=lambda kind: follower_named(kind).wraps):
        if kind != own:
            yield "guarded" if follower_named(kind).wraps else "replacement", kind


def _is_too_short(instance: Instance, options: Sequence[Option]) -> bool:
    """Whether no guarantee gets half way from her worst reward to what her safest mixture earns.

    A learner with a known range of rewards is proved to approach that as the horizon grows.
    """
    if not any(hasattr(o.checked.certificate.instance.learner, "range") for o in options):
        return False
    box = FloatBox(instance)
    safest = -safest_mixture(-box.least_rewards)[0]
    if box.resources:
        safest = safest_coverage(box.least_rewards, box.resources, np.zeros(box.n))[0]
    worst = instance.lower.follower.least()
    reached = box.reward_length(max(option.follower_at_least for option in options) - worst)
    return reached < float(safest - box.least_rewards.min()) / 2 - 1e-9


def compare(
    instance: Instance,
    gates: Gates = NO_GATES,
    progress: Progress = silent,
    current: Checked | None = None,
) -> Advice:
    """`current` is the certificate of the owner's own learner, if she has it already."""
    settled(instance)  # refuses a setting that no proof covers, before any work
    alternatives = list(_alternatives(instance))
    progress("proving the options", 0, len(alternatives) + 1)
    rows = [_judged("current", instance, gates, current)]
    for done, (role, kind) in enumerate(alternatives, 1):
        progress("proving the options", done, len(alternatives) + 1)
        tried = [_judged(role, each, gates) for each in _variants(instance, role, kind)]
        proved = [row for row in tried if isinstance(row, Option)]
        rows += [best_of(proved)] if proved else tried[-1:]
    options = [row for row in rows if isinstance(row, Option)]
    if not options:
        reasons = dict.fromkeys(row.reason for row in rows if isinstance(row, Unproved))
        raise Undecided(f"nothing is proved about any learner here: {'; '.join(reasons)}")
    return Advice(rows, gates, _is_too_short(instance, options))
