"""The API's certificates: making, checking, drawing and exporting them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from certify.api.inputs import (
    FilePath,
    FollowerKeys,
    GameLike,
    Keys,
    Number,
    instance_of,
    node_of,
    nodes_of,
    optional_path,
    path_of,
)
from certify.api.results import Audit, Certificate, Result
from certify.api.verification import CertificateLike, data_of, log_of
from certify.formats.certificate import stored_certificate
from certify.games.readers.normalize import NORMALIZED
from certify.model.errors import InputError
from certify.model.progress import silent

if TYPE_CHECKING:
    from certify.jobs.check import Checked
    from certify.jobs.report import Subject
    from certify.symbolic.statement import Outcome


def _certificate(checked: "Checked", keys: Keys) -> Certificate:
    return Certificate(checked.noting(NORMALIZED * bool(keys.get("normalize"))))


def check(game: GameLike, **keys: Unpack[FollowerKeys]) -> Certificate:
    """Can the other side exploit this learner, and what can that cost?"""
    instance = instance_of(game, keys)

    from certify.jobs.check import check_instance
    from certify.jobs.why_open import with_why_open

    return _certificate(with_why_open(check_instance(instance), silent), keys)


def sse(game: GameLike, **keys: Unpack[Keys]) -> Certificate:
    """The exact Stackelberg value, and the commitment that reaches it."""
    instance = instance_of(game, keys, needs_learner=False)

    from certify.jobs.check import solve_sse

    return _certificate(solve_sse(instance), keys)


def audit(
    log: FilePath,
    *,
    horizon: Number,
    mechanism: Literal["ggtm", "optgtm"] | None = None,
    theta: Sequence[Number] | None = None,
    radius: Number | None = None,
    sigma: Number | None = None,
    theta_norm: Number | None = None,
    tolerance: Number | None = None,
    radius_growth: Number | None = None,
    ridge: Number | None = None,
) -> Audit:
    """Which seller must a grim trigger remove, and in which round?"""
    from certify.contextual.audit import audit_log

    rules = nodes_of(horizon=horizon, mechanism=mechanism, theta=theta, radius=radius)
    rules |= nodes_of(sigma=sigma, theta_norm=theta_norm, tolerance=tolerance)
    rules |= nodes_of(radius_growth=radius_growth, ridge=ridge)
    path = path_of("log", log)
    return Audit(audit_log(path, rules), path.absolute())


def _subject(source: Any, log: object, keys: FollowerKeys) -> "Subject":
    from certify.jobs.report import CheckedGame, stored_subject

    stored: object = None
    if isinstance(source, Result) or (isinstance(source, Mapping) and "format" in source):
        stored = data_of(source)[0]
    elif isinstance(source, str | PathLike):
        stored = stored_certificate(path_of("source", source))
    if stored is None:
        if log is not None:
            raise InputError("log: is only for the certificate of a log")
        title = Path(source).stem if isinstance(source, str | PathLike) else None
        return CheckedGame(check(source, **keys)._checked, title)
    if given := [key for key, value in keys.items() if value is not None and value is not False]:
        raise InputError(f"{given[0]}: cannot change a certificate; pass the game")
    name = str(source) if isinstance(source, str | PathLike) else "certificate"
    notes = source.notes if isinstance(source, Certificate) else ()
    return stored_subject(stored, name, log_of(source, log), notes)


def report(
    *sources: CertificateLike | GameLike,
    output: FilePath | None = None,
    figures: FilePath | None = None,
    log: object = None,
    no_defend: bool = False,
    **keys: Unpack[FollowerKeys],
) -> None:
    """Write a page (.html or .md) of one game or certificate, or a table (.tex) of several."""
    from certify.jobs.report import require_outputs, write_report

    path, folder = optional_path("output", output), optional_path("figures", figures)
    require_outputs(len(sources), path, folder)
    subjects = [_subject(source, log, keys) for source in sources]
    write_report(subjects, path, folder, defend=not no_defend)


def export(certificate: CertificateLike, *, output: FilePath, to: Literal["coq"] = "coq") -> None:
    """Write the certificate's claims as Coq theorems."""
    from certify.jobs.export import export_data, require_export

    path = path_of("output", output)
    require_export(to, path)
    export_data(*data_of(certificate), path)


def _outcomes_data(outcomes: list["Outcome"]) -> dict[str, Any]:
    return {"statements": [asdict(outcome) for outcome in outcomes]}


def _outcomes_text(name: str | None, outcomes: list["Outcome"]) -> str:
    from certify.symbolic.words import outcomes_text

    return outcomes_text(outcomes, name)


def prove(statement: str | PathLike[str] | None = None) -> Result:
    """Run the proofs of every statement, of the one named, or of those in a .py file.

    Such a file is run as code. Raises FalseClaim if a proof fails.
    """
    from certify.symbolic.run import prove_statements, require_no_failure

    name = str(statement) if isinstance(statement, PathLike) else statement
    name = None if name is None else node_of("statement", name).text()
    outcomes = prove_statements(name)
    require_no_failure(outcomes)
    return Result(outcomes, _outcomes_data, partial(_outcomes_text, name))
