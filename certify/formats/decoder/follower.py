"""The key `follower` of a stored instance: a `kind`, and that follower's settings."""

import re
from fractions import Fraction
from functools import partial
from typing import Any

from certify.formats.decoder.shapes import Special, decode
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.model import limits
from certify.model.errors import InputError
from certify.model.instance import Settings
from certify.model.named_settings import NamedSettings

_WORD = re.compile("[a-z][a-z0-9_-]{0,39}")


def follower_from_data(data: dict[str, Any], place: str = "instance.follower") -> Settings:
    keys = dict(data)
    kind = keys.pop("kind", None)
    if not all(isinstance(word, str) and _WORD.fullmatch(word) for word in (kind, *keys)):
        raise InputError(f"{place}: needs a `kind`, and keys in lower case")
    if place.count(".") > limits.NESTING:
        raise InputError(f"{place}: is nested more than {limits.NESTING} levels deep")
    if kind not in FOLLOWERS:
        numbers = Fraction | tuple[Fraction, ...]
        values = ((key, decode(value, numbers, f"{place}.{key}")) for key, value in keys.items())
        return NamedSettings(kind, tuple(values))
    checks = checks_of(kind)
    inner: Special = {Settings: partial(follower_from_data, place=f"{place}.learner")}
    read = decode(keys, checks.shorthand or checks.settings, place, inner)
    settings: Settings = read.settings() if checks.shorthand else read
    return settings
