"""A certificate whose instance has `uncertainty`, and in whose cells LOW..HIGH is a range."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from certify.formats.decoder.instance import instance_from_data
from certify.formats.decoder.shapes import decode
from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.values import Bounds
from certify.model.box import Box
from certify.model.errors import FieldError, InputError
from certify.model.instance import Instance

MATRICES = ("leader_payoffs", "follower_payoffs")


@dataclass(frozen=True)
class StoredUncertainty:
    delta: Fraction


def _end(rows: object, end: int, place: str) -> list[list[str]]:
    cells = decode(rows, tuple[tuple[str, ...], ...], place)
    return [[cell.split("..", 1)[end] for cell in row] for row in cells]


def instance_with_box(data: dict[str, Any]) -> Instance:
    keys = dict(data)
    stated = decode(keys.pop("uncertainty"), StoredUncertainty, "instance.uncertainty")
    low, high = (
        instance_from_data(keys | {k: _end(keys.get(k), end, f"instance.{k}") for k in MATRICES})
        for end in (0, -1)
    )
    try:
        box = Box(low.game, high.game, stated.delta)
        return replace(low, game=box.middle(), box=box)
    except FieldError as error:
        raise InputError(f"instance: {error}") from None


def decode_with_box(
    body: dict[str, Any],
    shape: type[BoxCertificate] = BoxCertificate,
    instance: Callable[[dict[str, Any]], Instance] = instance_with_box,
) -> BoxCertificate:
    if "sse_range" in body:
        raise InputError("the certificate: Object contains unknown field `sse_range`")
    keys = {"sse_range" if key == "sse" else key: value for key, value in body.items()}
    read: BoxCertificate = decode(keys, shape, special={Instance: instance, Bounds: dict})
    return read
