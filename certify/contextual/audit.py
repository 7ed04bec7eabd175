"""Audit a log, and check or draw a stored audit. Every claim comes from the kernel."""

from collections.abc import Mapping
from pathlib import Path

from certify.contextual.audit_rules import fail_at, read_rules
from certify.contextual.log import open_log
from certify.contextual.words.audit import proved_lines
from certify.formats.tree import Node
from certify.kernel.markets import audit as kernel
from certify.kernel.markets.values import AuditCertificate
from certify.model.errors import FieldError, InputError
from certify.model.progress import Progress, silent
from certify.pages.page import Page

SHAPE = AuditCertificate


def audit_log(
    path: Path, given: Mapping[str, Node], progress: Progress = silent
) -> AuditCertificate:
    """`given` holds the platform's rules, keyed by the fields of `PlatformRules`."""
    rules = read_rules(given)
    try:
        return kernel.replay(open_log(path, progress), rules)
    except FieldError as error:
        fail_at(given, error)


def verify_log(certificate: AuditCertificate, log: Path, progress: Progress) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    if not isinstance(log, Path):
        raise InputError("log: must be the path of a file")
    kernel.verify_audit(certificate, open_log(log, progress))
    return proved_lines(certificate)


def log_page(certificate: AuditCertificate, log: Path, progress: Progress) -> Page:
    verify_log(certificate, log, progress)
    from certify.contextual.words.audit_page import audit_page

    return audit_page(certificate)
