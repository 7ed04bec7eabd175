"""What the API returns. Here, as in files, actions count from 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from fractions import Fraction
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_origin

from certify.api.inputs import FilePath, Number, node_of, path_of
from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.csv_rows import csv_text
from certify.formats.decoder.shapes import field_types, kind_of
from certify.formats.files import current_record, write_text
from certify.games.coverage.assignments import assignments_of
from certify.kernel.gain import gain_range, gain_within, loss_range, loss_within
from certify.model.game import Action
from certify.model.instance import Instance
from certify.pages.page import Page, Paragraph

if TYPE_CHECKING:
    from pathlib import Path

    from certify.jobs.check import Checked
    from certify.kernel.markets.values import AuditCertificate
    from certify.lab import results

Value = TypeVar("Value")


class Result:
    """Prints as text for people. `data` is the command's `--json`, and `save` writes it."""

    def __init__(
        self, value: Value, data: Callable[[Value], dict[str, Any]], text: Callable[[Value], str]
    ) -> None:
        self._value: Any = value
        self._data, self._text = data, text
        self._record = current_record()
        self.notes = tuple(self._record.notes)

    @cached_property
    def data(self) -> dict[str, Any]:
        return self._data(self._value)

    def save(self, path: FilePath) -> None:
        self._record.refuse_input(path := path_of("path", path))
        write_text(path, json_text(self._data(self._value)) + "\n")

    def __repr__(self) -> str:
        return self._text(self._value).rstrip()

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading $...$ in a name as mathematics.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'


def _counted_from_one(value: Any, declared: Any) -> Any:
    kind = kind_of(value, declared)
    if value is None or kind is Instance:
        return value
    if kind == Action:
        return value + 1
    if get_origin(kind) is tuple and get_args(kind)[0] not in (Fraction, int):
        return tuple(_counted_from_one(item, get_args(kind)[0]) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        kinds = field_types(type(value)).items()
        return replace(
            value, **{key: _counted_from_one(getattr(value, key), k) for key, k in kinds}
        )
    return value


def _checked_data(checked: Checked) -> dict[str, Any]:
    return certificate_to_data(checked.certificate)


def _opening(checked: Checked) -> Page:
    from certify.reports.page import opening

    change = [Paragraph("certify.defend(game) compares the fixes, each with its proof.")]
    return opening(checked.certificate, checked.notes, "INSTANCE", change=change)


def _checked_text(checked: Checked) -> str:
    from certify.pages.text import head_text

    return head_text(_opening(checked), checked.certificate.instance.name, _asides(checked))


def _asides(checked: Checked) -> list[str]:
    """The notes that the answers do not hold already."""
    from certify.followers.certifier import WhyOpen

    return [note for note in checked.notes if not isinstance(note, WhyOpen)]


class Certificate(Result):
    """A certificate that the checker has passed. Sections have their JSON names, or are None."""

    def __init__(self, checked: Checked) -> None:
        checked = replace(checked, notes=(*checked.notes, *current_record().notes))
        super().__init__(checked, _checked_data, _checked_text)
        self._checked = checked
        claims = checked.certificate
        claims = _counted_from_one(claims, type(claims))
        self.sse = getattr(claims, "sse_range", claims.sse)
        self.robust = getattr(claims, "robust", None)
        self.verdict = claims.verdict
        self.scope = claims.scope
        self.attack = claims.attack
        self.quantities = claims.quantities
        self.lock_in = claims.lock_in
        self.margin = claims.margin
        self.whole_horizon = claims.whole_horizon
        self.bounds = claims.bounds
        self.notes = tuple(checked.notes)

    @property
    def gain(self) -> tuple[Fraction, Fraction] | None:
        """Per round over V: some leader gains the first, and none more than the second."""
        return gain_range(self._checked.certificate)

    @property
    def assignments(self) -> list[tuple[Fraction, tuple[str, ...]]]:
        """`--assignments`: chances, each with the targets that are then covered."""
        return assignments_of(self._checked.certificate)

    def gain_within(self, allowed: Number) -> bool | None:
        """`--max-gain`: whether no leader gains more than this per round. None if that is open."""
        return gain_within(self._checked.certificate, node_of("allowed", allowed).number())

    @property
    def loss(self) -> tuple[Fraction, Fraction] | None:
        """Per round: some leader costs the learner the first, and none more than the second."""
        return loss_range(self._checked.certificate)

    def loss_within(self, allowed: Number) -> bool | None:
        """`--max-loss`: whether no leader costs the learner more than this. None if open."""
        return loss_within(self._checked.certificate, node_of("allowed", allowed).number())

    def _repr_html_(self) -> str:
        from certify.pages.html import card_html

        return card_html(_opening(self._checked), _asides(self._checked))


class Audit(Result):
    """An audit's certificate. Sections have their JSON names."""

    def __init__(self, certificate: AuditCertificate, log: Path) -> None:
        from certify.contextual.words.audit import audit_text

        super().__init__(certificate, certificate_to_data, audit_text)
        self._log = log
        self.removed = certificate.removed or ()
        self.survivors = certificate.survivors or ()
        self.platform = certificate.platform
        self.false_removal = certificate.false_removal


class Simulation(Result):
    """One leader against one follower, with one of `runs` for each seed."""

    def __init__(self, simulation: results.Outcome) -> None:
        from certify.lab.data import simulation_data
        from certify.lab.words import simulation_text

        super().__init__(simulation, simulation_data, simulation_text)
        self.runs = simulation.runs
        self.gain_at_least, self.confidence = simulation.gain_at_least, simulation.confidence


def _sweep_text(sweep: results.SweepTable) -> str:
    return csv_text([sweep.columns, *sweep.rows]).replace("\r\n", "\n")


class Sweep(Result):
    """A tidy table: `pandas.DataFrame(sweep.rows, columns=sweep.columns)` takes it."""

    def __init__(self, sweep: results.SweepTable) -> None:
        from certify.lab.data import sweep_data

        super().__init__(sweep, sweep_data, _sweep_text)
        self.columns = sweep.columns
        self.rows = sweep.rows
        self.answers = sweep.answers
