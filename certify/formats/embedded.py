"""A certificate inside a report."""

import re

from certify.model.errors import InputError

HTML_MARKS = ('<script type="application/json" id="certificate">', "</script>")
MARKDOWN_MARKS = ("<!-- certificate", "-->")
_OPENING = re.compile(f"{re.escape(HTML_MARKS[0])}|^{MARKDOWN_MARKS[0]}", re.MULTILINE)


def embedded(certificate_json: str, marks: tuple[str, str]) -> str:
    """With < and > spelt as JSON escapes, no name can close the element early."""
    safe = certificate_json.replace("<", r"\u003c").replace(">", r"\u003e")
    return safe and f"{marks[0]}\n{safe}\n{marks[1]}"


def extracted(report: str) -> str:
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
