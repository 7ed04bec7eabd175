"""Check a stored certificate of a log against that log."""

from typing import Any

from certify.formats.decoder.certificate import body_of
from certify.formats.decoder.shapes import decode
from certify.jobs.verify import log_subject
from certify.model.errors import InputError
from certify.model.progress import Progress, silent


def log_certificate(data: object, log: object) -> Any:
    certificate = decode(body_of(data), log_subject(data).SHAPE)
    if log is None:
        raise InputError("this certificate is checked against its log; give it with --log LOG.csv")
    return certificate


def verify_against(data: object, log: object, progress: Progress = silent) -> list[str]:
    return list(log_subject(data).verify_log(log_certificate(data, log), log, progress))
