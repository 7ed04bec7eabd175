"""Read a stored certificate of any kind, and pass it through the kernel."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from certify.formats.decoder.certificate import certificate_from_data, log_certificate_from_data
from certify.kernel import verify
from certify.kernel.values import Certificate
from certify.model.errors import InputError
from certify.model.progress import Progress, silent

# The kinds of certificate that speak of a log. Each module has the certificate's `SHAPE`,
# `verify_log(certificate, log, progress)`, which lists what it proved, and `log_page(certificate)`.
OF_LOGS = {
    "audit": "certify.contextual.audit",
}


def log_subject(data: object) -> Any:
    """The module for a certificate of a log, or None for any other."""
    kind = data.get("kind") if isinstance(data, dict) else None
    return resolve_name(OF_LOGS[kind]) if isinstance(kind, str) and kind in OF_LOGS else None


def verified_game(
    data: object, name: str, log: Path | None = None
) -> tuple[Certificate, list[str]]:
    """A certificate of `check` or `sse`, and what the kernel proved. `name` is its place."""
    try:
        if log is not None:
            raise InputError("is not a certificate of a log, so leave out the log")
        certificate = certificate_from_data(data)
        return certificate, [f"instance: {certificate.instance.description}", *verify(certificate)]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def verified_log(data: object, log: Path | None, progress: Progress) -> tuple[Any, list[str]]:
    subject = log_subject(data)
    certificate = log_certificate_from_data(data, subject.SHAPE)
    if log is None:
        raise InputError("this certificate is checked against its log; give it with --log LOG.csv")
    return certificate, subject.verify_log(certificate, log, progress)


def verify_data(
    data: object, name: str, log: Path | None = None, progress: Progress = silent
) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    if log_subject(data):
        return verified_log(data, log, progress)[1]
    return verified_game(data, name, log)[1]
