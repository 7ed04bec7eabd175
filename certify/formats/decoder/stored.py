"""A certificate in a file of its own, or inside a report."""

from pathlib import Path
from typing import NamedTuple

from certify.formats.decoder.certificate import parse_json
from certify.formats.inputs import read_text
from certify.model import limits
from certify.model.errors import InputError


class Stored(NamedTuple):
    data: object
    in_report: bool


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".md")


def read_stored(path: Path) -> Stored:
    """The JSON value of a certificate of any kind. Nothing in it is checked yet."""
    text = read_text(path, limits.CERTIFICATE_BYTES)
    in_report = is_report(path) or text.lstrip()[:1] == "<"
    try:
        if in_report:
            from certify.formats.embedded import extracted

            text = extracted(text)
        return Stored(parse_json(text), in_report)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
