"""Verify a stored certificate, and write its claims as Coq theorems."""

from pathlib import Path

from certify.followers.certifier import certifier_of
from certify.followers.table import follower_named
from certify.formats.files import write_text
from certify.games.coq import value_part
from certify.jobs.verify import log_subject, verified_game
from certify.kernel.values import Certificate
from certify.model.errors import InputError
from certify.pages.coq import coq_text, set_fields
from certify.pages.files import require_output


def require_export(to: str, output: Path) -> None:
    if to != "coq":
        raise InputError(f"to: cannot export to {str(to)[:40]!r}; write coq")
    require_output(output, (".v",))


def coq_file(certificate: Certificate) -> tuple[str, list[str]]:
    """The text, and the certificate's sections that have no theorem in it."""
    instance = certificate.instance
    parts = [value_part(instance, certificate.sse)]
    sections = [name for name in set_fields(certificate) if name not in ("kind", "instance")]
    is_certified = instance.follower and follower_named(instance.follower.kind).certifier
    if is_certified and (own := certifier_of(instance).coq_part(certificate)):
        parts.append(own)
    missing = [name for name in sections if not any(name in part.sections for part in parts)]
    left_out = dict.fromkeys(missing, "it has no Coq theorem.")
    for part in parts:
        left_out |= part.left_out
    return coq_text(parts, left_out), missing


def export_data(data: object, name: str, output: Path) -> list[str]:
    """The sections that were left out. `name` is the data's place.

    Raises FalseClaim, and writes nothing, if any claim fails.
    """
    if log_subject(data):
        raise InputError(
            f"{name}: is the certificate of an audit or a monitor, whose claims the Coq export "
            "leaves out; `certify verify` checks them against the log"
        )
    certificate, _ = verified_game(data, name)
    try:
        text, missing = coq_file(certificate)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    write_text(output, text)
    return missing
