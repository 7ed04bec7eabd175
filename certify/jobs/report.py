"""`certify report`: from instances or stored certificates to a page, a table or figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from shlex import quote

from certify.formats.certificate import stored_certificate
from certify.formats.files import write_text
from certify.formats.tree import Node
from certify.games.readers.normalize import NORMALIZED
from certify.jobs.check import Checked, check_instance
from certify.jobs.instance.reader import read_instance
from certify.jobs.verify import log_subject, verified_game
from certify.jobs.verify_log import log_certificate
from certify.jobs.why_open import with_why_open
from certify.kernel.values import Certificate
from certify.model.errors import InputError
from certify.model.progress import Progress, silent
from certify.pages.files import PAGE_SUFFIXES, require_output, write_figures, write_page
from certify.pages.page import Page
from certify.reports.latex import latex_table


@dataclass(frozen=True)
class StoredLog:
    """It is verified against its log as its page is made."""

    data: object
    log: object  # a path, or a table in memory


@dataclass(frozen=True)
class CheckedGame:
    checked: Checked
    title: str | None = None  # for an instance without a name


Subject = CheckedGame | StoredLog


def stored_subject(data: object, name: str, log: object, notes: Sequence[str] = ()) -> Subject:
    if log_subject(data):
        return StoredLog(data, log)
    certificate, _ = verified_game(data, name, log)
    checked = Checked(certificate, tuple(notes))
    return CheckedGame(checked if notes else with_why_open(checked, silent))


def subject_at(
    path: Path,
    overrides: Mapping[str, Node],
    normalize: bool,
    log: Path | None,
    progress: Progress = silent,
) -> Subject:
    """An instance is checked. A stored certificate is verified."""
    if (data := stored_certificate(path)) is not None:
        if overrides or normalize:
            raise InputError(f"{path}: flags cannot change a certificate; give the instance")
        return stored_subject(data, str(path), log)
    if log is not None:
        raise InputError(
            f"{path}: is no certificate of a log; `monitor -o` and `audit -o` save one"
        )
    instance = read_instance(path, overrides, needs_learner=True, normalize=normalize)
    checked = with_why_open(check_instance(instance, progress), progress)
    return CheckedGame(checked.noting(NORMALIZED * normalize), path.stem)


def _is_table(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".tex"


def require_outputs(sources: int, output: Path | None, figures: Path | None) -> None:
    """Refuses before any work is done."""
    if output is None and figures is None:
        raise InputError("say where the report goes: an output such as report.html, or figures")
    if output is not None:
        require_output(output, (*PAGE_SUFFIXES, ".tex"))
    if sources < 1 or (sources > 1 and output is not None and not _is_table(output)):
        raise InputError("a page takes one instance or certificate; a .tex table takes several")


def _page(subject: Subject, source: str, progress: Progress, defend: bool) -> Page:
    if isinstance(subject, StoredLog):
        certificate = log_certificate(subject.data, subject.log)
        page: Page = log_subject(subject.data).log_page(certificate, subject.log, progress)
        return page
    from certify.jobs.defend.job import report_advice
    from certify.reports.page import game_page
    from certify.reports.plots import plots_of

    certificate, notes = subject.checked.certificate, subject.checked.notes
    advice = report_advice(subject.checked, source, progress, wanted=defend)
    plots = plots_of(certificate, progress)
    return game_page(certificate, notes, subject.title, plots, source, advice)


def _row(number: int, subject: Subject) -> tuple[str, Certificate]:
    if isinstance(subject, StoredLog):
        raise InputError("a .tex table is of games; draw an audit as .html or .md")
    certificate = subject.checked.certificate
    return certificate.instance.name or subject.title or f"game {number}", certificate


def write_report(
    subjects: Sequence[Subject],
    output: Path | None,
    figures: Path | None,
    progress: Progress = silent,
    defend: bool = True,
) -> list[Path]:
    """Returns the files and folders written. Several subjects' figures go to 1/, 2/ and so on."""
    written = []
    if output and _is_table(output):
        write_text(output, latex_table([_row(*numbered) for numbered in enumerate(subjects, 1)]))
        written, output = [output], None
    for number, subject in enumerate(subjects if output or figures else (), 1):
        source = quote(output.name) if output else "report.html"
        page = _page(subject, source, progress, defend and output is not None)
        progress("writing the report", 0, 1)
        if output:
            log = subject.log if isinstance(subject, StoredLog) else None
            written += write_page(page, output, log)
        if figures:
            written += write_figures(page, figures / str(number) if subjects[1:] else figures)
    return written
