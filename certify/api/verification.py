"""`certify.verify`. It stands apart, so that checking a certificate loads little else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from certify.api.paths import FilePath, optional_path, path_of
from certify.formats.decoder.stored import read_stored
from certify.jobs.verify import verify_data


class HasData(Protocol):
    @property
    def data(self) -> dict[str, Any]: ...


# A result, the JSON value of one, or the path of a certificate or of a report.
CertificateLike = HasData | Mapping[str, Any] | FilePath


def data_of(certificate: CertificateLike) -> tuple[object, str]:
    """A certificate's JSON value, and its name in a message."""
    if isinstance(data := getattr(certificate, "data", certificate), Mapping):
        return dict(data), "certificate"
    path = path_of("certificate", certificate)
    return read_stored(path).data, str(path)


def log_of(certificate: object, log: FilePath | None) -> Path | None:
    """A result remembers the log that it was made from."""
    return optional_path("log", log) or getattr(certificate, "_log", None)


def verify(certificate: CertificateLike, *, log: FilePath | None = None) -> list[str]:
    """One sentence for each claim proved. Raises FalseClaim if any claim is false.

    Of a report, this checks the embedded certificate, and not the words or plots.
    """
    return verify_data(*data_of(certificate), log_of(certificate, log))
