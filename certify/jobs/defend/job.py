"""The whole job, and its outputs: text, JSON, a page, and its part of a report."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.files import write_text, writing
from certify.jobs.check import Checked
from certify.jobs.defend.options import TUNED_PAYOFFS, Advice, Option, Unproved, compare
from certify.jobs.defend.price import Prices, fair_mixture, prices
from certify.jobs.defend.recipe import follower_keys
from certify.jobs.defend.words import Words
from certify.jobs.gates import Gates
from certify.lab.results import Mean
from certify.model.instance import Instance
from certify.model.numbers import exact_text
from certify.model.progress import Progress, silent
from certify.pages.commands import sentence_blocks
from certify.pages.files import PAGE_SUFFIXES, require_output, write_page
from certify.pages.page import Block, Paragraph, Section
from certify.pages.text import head_text, sections_text


@dataclass(frozen=True)
class Defended:
    advice: Advice
    prices: Prices
    source: str  # how a suggested command names the instance
    notes: tuple[str, ...] = ()

    @property
    def words(self) -> Words:
        return Words(self.advice, self.prices, self.source)

    def text(self) -> str:
        page = self.words.page()
        head = head_text(page, self.advice.instance.name, self.notes)
        return f"{head}\n\n{sections_text(page.sections)}"

    def _row_data(self, row: Option | Unproved) -> dict[str, Any]:
        reward = self.prices.rewards[self.advice.rows.index(row)]
        data = {
            "role": row.role,
            "follower": follower_keys(row.instance),
            "keeps_history": row.instance.history is not None,
            "fair_reward": asdict(reward) if isinstance(reward, Mean) else None,
        }
        if isinstance(row, Unproved):
            return data | {"reason": row.reason}
        certificate = certificate_to_data(row.checked.certificate)
        figures = ("gain_at_most", "follower_at_least", "loss_at_most")
        return data | {
            **{name: exact_text(getattr(row, name)) for name in figures},
            "basis": certificate["bounds"]["basis"],
            "passes": row.passes,
            "certificate": certificate,
        }

    def data(self) -> dict[str, Any]:
        advice = self.advice
        return {
            "summary": self.words.headline(),
            "too_short": advice.is_too_short,
            "fair_mix": list(map(exact_text, self.prices.mix)),
            "recommended": advice.recommended and self._row_data(advice.recommended),
            "options": list(map(self._row_data, advice.options)),
            "unproved": [self._row_data(row) for row in advice.rows if isinstance(row, Unproved)],
        }

    def _write_page(self, path: Path) -> list[Path]:
        words = self.words
        page = words.page()
        held = Section("The certificates", words.certificates(words.best))
        return write_page(replace(page, summary=self.notes, sections=[*page.sections, held]), path)

    def write(self, output: Path | None, certificates: Path | None) -> list[Path]:
        """Returns the files and folders written."""
        written = []
        if output and output.suffix.lower() == ".json":
            write_text(output, json_text(self.data()) + "\n")
            written.append(output)
        elif output:
            written += self._write_page(output)
        if certificates:
            with writing(certificates):
                certificates.mkdir(parents=True, exist_ok=True)
            for option in self.advice.options:
                name = option.instance.learner.kind if option.role == "replacement" else option.role
                text = json_text(certificate_to_data(option.checked.certificate))
                write_text(certificates / f"{name}.json", text + "\n")
            written.append(certificates)
        return written


def require_defence_output(output: Path | None) -> None:
    if output:
        require_output(output, (*PAGE_SUFFIXES, ".json"))


def defend(
    instance: Instance,
    gates: Gates,
    fair: Any = None,
    source: str = "INSTANCE",
    notes: Sequence[str] = (),
    progress: Progress = silent,
) -> Defended:
    """`fair` is what the other side plays when it does not attack: an action, or a mixture."""
    mix = fair_mixture(instance.game, fair)
    advice = compare(instance, gates, progress)
    return Defended(advice, prices(advice.rows, mix, progress), source, tuple(filter(None, notes)))


def report_advice(
    checked: Checked, source: str, progress: Progress, *, wanted: bool
) -> tuple[Sequence[Block], Sequence[Block]]:
    """A report's short answer to what should change, and the comparison behind it."""
    instance = checked.certificate.instance
    if checked.certificate.kind == "sse":
        return (), ()
    is_large = instance.game.m * instance.game.n > TUNED_PAYOFFS
    if is_large or not wanted or checked.certificate.bounds is None:
        why = ", as that takes a while in so large a game" * is_large
        text = f"The fixes were not compared{why}. To compare them, run: certify defend INSTANCE"
        return sentence_blocks(text, source), ()
    advice = compare(instance, progress=progress, current=checked)
    found = prices(advice.rows, fair_mixture(instance.game), progress, brief=True)
    words = Words(advice, found, source)
    comparison = [*words.worth(), *words.comparison(), *words.certificates(advice.rows[0])]
    return [Paragraph(words.headline()), *words.change()], comparison
