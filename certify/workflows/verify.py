"""Read a stored certificate and pass it through the kernel."""

from pathlib import Path

from certify.formats.certificate import certificate_from_data, parse_json
from certify.formats.files import read_text
from certify.kernel import verify
from certify.model import limits
from certify.model.errors import InputError


def verify_file(path: Path) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    text = read_text(path, limits.CERTIFICATE_BYTES)
    try:
        return verify(certificate_from_data(parse_json(text)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
