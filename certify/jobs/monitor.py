"""`certify monitor`: search a log, and save the certificate or its page."""

from collections.abc import Mapping
from pathlib import Path

from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.files import write_text
from certify.formats.tree import Node
from certify.logs.findings import Findings
from certify.logs.monitor import monitor_log
from certify.model.progress import Progress, silent
from certify.pages.files import PAGE_SUFFIXES, write_page


def run_monitor(
    log: object,
    given: Mapping[str, Node],
    output: Path | None,
    *,
    from_flags: bool,
    progress: Progress = silent,
) -> Findings:
    findings = monitor_log(log, given, from_flags, progress)
    if output and output.suffix.lower() in PAGE_SUFFIXES:
        from certify.logs.page import monitor_page

        write_page(monitor_page(findings), output, log)
    elif output:
        write_text(output, json_text(certificate_to_data(findings.certificate)) + "\n")
    return findings
