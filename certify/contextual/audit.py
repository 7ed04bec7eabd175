"""Audit a log, and check or draw a stored audit. Every claim comes from the kernel."""

from collections.abc import Mapping
from pathlib import Path

from certify.contextual.audit_rules import audit_from_data, fail_at, read_rules
from certify.contextual.log import open_log
from certify.contextual.words.audit import proved_lines
from certify.formats.tree import Node
from certify.kernel.markets import audit as kernel
from certify.kernel.markets.values import AuditCertificate
from certify.model.errors import FieldError, InputError
from certify.model.progress import Progress, silent
from certify.pages.page import Page


def audit_log(
    path: Path, given: Mapping[str, Node], progress: Progress = silent
) -> AuditCertificate:
    """`given` holds the platform's rules, keyed by the fields of `PlatformRules`."""
    rules = read_rules(given)
    try:
        return kernel.replay(open_log(path, progress), rules)
    except FieldError as error:
        fail_at(given, error)


def _verified(data: object, log: Path | None, progress: Progress) -> AuditCertificate:
    certificate = audit_from_data(data)
    if log is None:
        raise InputError("an audit is checked against its log; give the log with --log LOG.csv")
    kernel.verify_audit(certificate, open_log(log, progress))
    return certificate


def verify_audit(data: object, log: Path | None, progress: Progress = silent) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    return proved_lines(_verified(data, log, progress))


def audit_page(data: object, log: Path | None, progress: Progress = silent) -> Page:
    certificate = _verified(data, log, progress)
    from certify.contextual.words.audit_page import audit_page as page_of

    return page_of(certificate)
