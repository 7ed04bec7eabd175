"""`certify.verify`. It stands apart, so that checking a certificate loads little else."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Protocol

from certify.formats.decoder.certificate import read_stored
from certify.formats.inputs import FilePath, path_of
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


def log_of(certificate: object, log: object) -> object:
    """A result remembers the log that it was made from."""
    log = getattr(certificate, "_log", None) if log is None else log
    return path_of("log", log) if isinstance(log, str | PathLike) else log


def verify(certificate: CertificateLike, *, log: object = None) -> list[str]:
    """One sentence for each claim proved. Raises FalseClaim if any claim is false.

    Of a report, this checks the embedded certificate, and not the words or plots.
    """
    return verify_data(*data_of(certificate), log_of(certificate, log))
