"""Read a stored certificate of any kind, and pass it through the kernel."""

from pkgutil import resolve_name
from typing import Any

from certify.formats.decoder.certificate import certificate_from_data
from certify.kernel import verify
from certify.kernel.values import Certificate
from certify.model.errors import InputError

# The kinds of certificate that speak of a log. Each module has the certificate's `SHAPE`,
# and `verify_log` and `log_page`, which both take (certificate, log, progress) and verify it.
OF_LOGS = {
    "audit": "certify.contextual.audit",
    "monitor": "certify.logs.monitor",
}


def log_subject(data: object) -> Any:
    """The module for a certificate of a log, or None for any other."""
    kind = data.get("kind") if isinstance(data, dict) else None
    return resolve_name(OF_LOGS[kind]) if isinstance(kind, str) and kind in OF_LOGS else None


def verified_game(data: object, name: str, log: object = None) -> tuple[Certificate, list[str]]:
    """A certificate of `check` or `sse`, and what the kernel proved. `name` is its place."""
    try:
        if log is not None:
            raise InputError("is not a certificate of a log, so leave out the log")
        certificate = certificate_from_data(data)
        return certificate, [f"instance: {certificate.instance.description}", *verify(certificate)]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def verify_data(data: object, name: str, log: object = None, **options: Any) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    if log_subject(data):
        from certify.jobs.verify_log import verify_against

        return verify_against(data, log, **options)
    return verified_game(data, name, log)[1]
