"""Write certificates as JSON, with equal bytes for equal input, and tell one from an instance."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from certify.formats.decoder.certificate import FORMAT, is_report, parse_json, read_stored
from certify.formats.encoder import encode
from certify.formats.inputs import read_text
from certify.formats.stored_instance import instance_to_data
from certify.kernel.game.values import Bounds
from certify.model import limits
from certify.model.errors import InputError
from certify.model.instance import Instance


def json_text(data: object, indent: str = "") -> str:
    """JSON with one line per row of a matrix, and not one per number."""
    inner = indent + "  "
    if isinstance(data, dict) and any(isinstance(v, dict | list) for v in data.values()):
        lines = [f"{inner}{json.dumps(k)}: {json_text(v, inner)}" for k, v in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(data, list) and data and isinstance(data[0], dict | list):
        return "[\n" + ",\n".join(inner + json_text(v, inner) for v in data) + f"\n{indent}]"
    return json.dumps(data, allow_nan=False)


def certificate_to_data(certificate: object) -> dict[str, Any]:
    """Of any kind of certificate."""
    body = encode(certificate, {Instance: instance_to_data, Bounds: encode})
    if body.get("scope") == "none_admissible":
        body["attack"] = None
    if "sse_range" in body:
        body["sse"] = body.pop("sse_range")
    return {"format": FORMAT} | {key: body[key] for key in vars(certificate) if key in body}


def stored_certificate(path: Path) -> object | None:
    """Its JSON value, or None for a file that is not meant as a certificate."""
    if is_report(path):
        return read_stored(path).data
    with suppress(InputError):  # the reader of instances says what is wrong with the file
        data = parse_json(read_text(path, limits.CERTIFICATE_BYTES) if path.is_file() else "")
        return data if isinstance(data, dict) and "format" in data else None
    return None
