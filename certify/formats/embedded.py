"""A certificate in a file of its own, or inside a report."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from certify.formats.certificate import parse_json
from certify.formats.files import read_text
from certify.model import limits
from certify.model.errors import InputError

HTML_MARKS = ('<script type="application/json" id="certificate">', "</script>")
MARKDOWN_MARKS = ("<!-- certificate", "-->")
_OPENING = re.compile(f"{re.escape(HTML_MARKS[0])}|^{MARKDOWN_MARKS[0]}", re.MULTILINE)


@dataclass(frozen=True)
class Stored:
    data: object
    in_report: bool


def embedded(certificate_json: str, marks: tuple[str, str]) -> str:
    """With < and > spelt as JSON escapes, no name can close the element early."""
    safe = certificate_json.replace("<", r"\u003c").replace(">", r"\u003e")
    return safe and f"{marks[0]}\n{safe}\n{marks[1]}"


def _extracted(report: str) -> str:
    openings = list(_OPENING.finditer(report))
    if len(openings) != 1:
        found = "more than one certificate" if openings else "no certificate"
        raise InputError(f"holds {found}; `certify report` writes a page with one")
    closing = HTML_MARKS[1] if openings[0][0] == HTML_MARKS[0] else MARKDOWN_MARKS[1]
    start = openings[0].end()
    end = report.find(closing, start)
    if end < 0:
        raise InputError("is cut short inside its certificate")
    # The blank lines keep an error's line number true.
    return "\n" * report.count("\n", 0, start) + report[start:end]


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".md")


def stored_certificate(path: Path) -> object | None:
    """Its JSON value, or None for a file that is not meant as a certificate."""
    if is_report(path):
        return read_stored(path).data
    with suppress(InputError):  # the reader of instances says what is wrong with the file
        data = parse_json(read_text(path, limits.CERTIFICATE_BYTES) if path.is_file() else "")
        return data if isinstance(data, dict) and "format" in data else None
    return None


def read_stored(path: Path) -> Stored:
    """The JSON value of a certificate of any kind. Nothing in it is checked yet."""
    text = read_text(path, limits.CERTIFICATE_BYTES)
    in_report = is_report(path) or text.lstrip()[:1] == "<"
    try:
        return Stored(parse_json(_extracted(text) if in_report else text), in_report)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
