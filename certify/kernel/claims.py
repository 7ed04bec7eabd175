"""Check every section of a certificate, each after those that it rests on."""

from dataclasses import fields
from pkgutil import resolve_name

from certify.kernel.budget import require_affordable
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.kernel.require import require
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def _checks(instance: Instance) -> dict[str, str]:
    """Each section that can be claimed of this instance, and where its check lies."""
    checks = {"sse": "game.sse:check_sse"}
    if instance.follower and (kind := instance.follower.kind) in FOLLOWERS:
        sections = checks_of(kind).sections
        checks |= {name: f"{FOLLOWERS[kind]}.{check}" for name, check in sections.items()}
    return checks


def verify(certificate: Certificate) -> list[str]:
    """One sentence for each claim proved. Raises FalseClaim at the first that fails."""
    stated = {f.name for f in fields(certificate) if getattr(certificate, f.name) is not None}
    claims, checks = stated - {"kind", "instance"}, _checks(certificate.instance)
    require(bool(claims), "certificate", "claims nothing")
    require(claims <= checks.keys(), "certificate", "has a section that nothing checks")
    require(certificate.kind == "check" or claims == {"sse"}, "kind", "`sse` claims only V")
    require_affordable(certificate)
    return [
        f"{name}: {resolve_name(f'certify.kernel.{check}')(certificate)}"
        for name, check in checks.items()
        if name in claims
    ]
