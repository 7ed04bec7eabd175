"""Check every section of a certificate, each after those that it rests on."""

from dataclasses import fields
from pkgutil import resolve_name

from certify.kernel.budget import require_affordable
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.kernel.require import require
from certify.kernel.values import Certificate
from certify.model.instance import Instance

_OF_GAME = {"sse": "game.sse:check_sse"}
_OF_BOX = {"sse_range": "box.value:check_sse_range", "robust": "box.commitment:check_robust"}


def _checks(instance: Instance) -> dict[str, str]:
    """Each section that can be claimed of this instance's follower, and where its check lies."""
    if instance.follower is None or (kind := instance.follower.kind) not in FOLLOWERS:
        return {}
    checks, folder = checks_of(kind), FOLLOWERS[kind]
    in_box = instance.box and checks.box_sections
    sections = resolve_name(f"certify.kernel.{folder}.{in_box}") if in_box else checks.sections
    return {name: f"{folder}.{check}" for name, check in sections.items()}


def verify(certificate: Certificate) -> list[str]:
    """One sentence for each claim proved. Raises FalseClaim at the first that fails."""
    stated = {f.name for f in fields(certificate) if getattr(certificate, f.name) is not None}
    claims, instance = stated - {"kind", "instance"}, certificate.instance
    of_game = _OF_BOX if instance.box else _OF_GAME
    checks = of_game | _checks(instance)
    if hasattr(instance.game, "resources"):  # in coverage form, the rows are no actions
        checks = {key: f"security.checks:{key}" for key in checks if key in (*of_game, "bounds")}
    require(bool(claims), "certificate", "claims nothing")
    require(claims <= checks.keys(), "certificate", "has a section that nothing checks")
    require(certificate.kind == "check" or claims <= of_game.keys(), "kind", "`sse` claims only V")
    require_affordable(certificate)
    return [
        f"{name.removesuffix('_range')}: {resolve_name(f'certify.kernel.{check}')(certificate)}"
        for name, check in checks.items()
        if name in claims
    ]
