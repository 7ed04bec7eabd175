"""A certificate, alone or in a report, as claims. Nothing is read that is not understood."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from certify.formats.decoder.instance import instance_from_data
from certify.formats.decoder.shapes import decode
from certify.formats.inputs import read_text
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.errors import InputError
from certify.model.instance import Instance

FORMAT = 1
_LONG_DIGITS = re.compile("(?<![0-9])[0-9]{1000,}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"the key {key[:40]!r} is repeated")
        data[key] = value
    return data


def parse_json(text: str) -> object:
    if sum(map(text.count, ",[{")) > limits.CERTIFICATE_VALUES:
        raise InputError(f"holds more than {limits.CERTIFICATE_VALUES:,} values")
    # Reading a number takes time quadratic in its digits.
    if sum(len(run) ** 2 for run in _LONG_DIGITS.findall(text)) > limits.READING_WORK:
        raise InputError("holds more digits in long numbers than the limit allows")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno}: is not JSON: {error.msg}; `--json` prints a certificate"
        ) from None
    except RecursionError:
        raise InputError("is nested too deeply to be a certificate") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("holds an enormous JSON integer; exact numbers are strings") from None


def body_of(data: object) -> dict[str, Any]:
    """The keys of any kind of certificate, once its `format` is known to be ours."""
    if not isinstance(data, dict) or "format" not in data:
        raise InputError("is not a certificate: it has no `format`; `--json` prints one")
    if type(data["format"]) is not int or data["format"] != FORMAT:
        raise InputError(f"format: this release reads format {FORMAT}; upgrade certify for others")
    return {key: value for key, value in data.items() if key != "format"}


def certificate_from_data(data: object) -> Certificate:
    """Of `check` or `sse`. The instance's follower decides which shape the bounds have."""
    body = body_of(data)
    if isinstance(keys := body.get("instance"), dict) and keys.keys() & {"uncertainty", "security"}:
        from certify.formats.decoder.coverage import decode_any_form

        read: Certificate = decode_any_form(body)
    else:
        read = decode(body, Certificate, special={Instance: instance_from_data, Bounds: dict})
    if read.bounds is None:
        return read
    if read.instance.follower is None or read.instance.follower.kind not in FOLLOWERS:
        raise InputError("bounds: this release proves none about the instance's follower")
    shape = checks_of(read.instance.follower.kind).bounds
    return replace(read, bounds=decode(read.bounds, shape, "bounds"))


class Stored(NamedTuple):
    data: object
    in_report: bool


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm", ".md")


def read_stored(path: Path) -> Stored:
    """The JSON value of a certificate of any kind. Nothing in it is checked yet."""
    text = read_text(path, limits.CERTIFICATE_BYTES)
    in_report = is_report(path) or text.lstrip()[:1] == "<"
    try:
        if in_report:
            from certify.formats.embedded import extracted

            text = extracted(text)
        return Stored(parse_json(text), in_report)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
