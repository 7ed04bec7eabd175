"""Read a stored certificate of any kind, and pass it through the kernel."""

from dataclasses import dataclass
from pathlib import Path

from certify.formats.certificate import certificate_from_data
from certify.formats.embedded import read_stored
from certify.kernel import verify
from certify.kernel.values import Certificate
from certify.model.errors import InputError
from certify.model.progress import Progress, silent
from certify.pages.words import setting_words


@dataclass(frozen=True)
class Verified:
    proved: list[str]
    in_report: bool


def is_audit(data: object) -> bool:
    return isinstance(data, dict) and data.get("kind") == "audit"


def verified_game(data: object, name: str) -> tuple[Certificate, list[str]]:
    """A certificate of `check` or `sse`, and what the kernel proved. `name` is its place."""
    try:
        certificate = certificate_from_data(data)
        return certificate, verify(certificate)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def verify_data(
    data: object, name: str, log: Path | None = None, progress: Progress = silent
) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    if is_audit(data):
        from certify.contextual.audit import verify_audit

        return verify_audit(data, log, progress)
    if log is not None:
        raise InputError(f"{name}: is not an audit's certificate, so leave out the log")
    certificate, proved = verified_game(data, name)
    return [f"instance: {setting_words(certificate.instance)}", *proved]


def verify_file(path: Path, log: Path | None = None, progress: Progress = silent) -> Verified:
    stored = read_stored(path)
    return Verified(verify_data(stored.data, str(path), log, progress), stored.in_report)
