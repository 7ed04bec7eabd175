"""Frozen dataclasses as JSON values, in the spelling that the decoder reads."""

from collections.abc import Callable
from dataclasses import is_dataclass
from fractions import Fraction
from math import gcd
from pkgutil import resolve_name
from typing import Any, NewType, get_args, get_origin

from certify.formats.decoder.labels import is_numbered
from certify.formats.decoder.shapes import Special, field_types, is_late, kind_of, plain
from certify.model.game import Action, Matrix
from certify.model.numbers import Square, exact_text, root_text

_SHORT = 10**100


def _payoff(numerator: int, denominator: int) -> str:
    """`exact_text`, without the cost of a Fraction for each of a million short numbers."""
    if abs(numerator) + denominator > _SHORT:
        return exact_text(Fraction(numerator, denominator))
    common = gcd(numerator, denominator)
    top, bottom = numerator // common, denominator // common
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def _rows(matrix: Matrix) -> list[list[str]]:
    rows = zip(*matrix.columns, strict=True)
    return [[_payoff(value, matrix.denominator) for value in row] for row in rows]


_WRITERS: dict[Any, Callable[[Any], Any]] = {
    Fraction: lambda value: exact_text(value) if value else "0",
    int: exact_text,
    Square: root_text,
    Action: lambda action: action + 1,
    Matrix: _rows,
    NewType: lambda label: int(label) if is_numbered(label) else label,
}


def _written(value: Any, declared: Any, writers: Special) -> Any:
    kind = kind_of(value, declared)
    if write := writers.get(plain(kind)):
        return write(value)
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        if write := writers.get(item):
            return list(map(write, value))
        return [_written(each, item, writers) for each in value]
    if not is_dataclass(value):
        return value
    kind = resolve_name(get_args(kind)[1]) if is_late(kind) else kind
    parts = ((name, getattr(value, name), field) for name, field in field_types(kind).items())
    return {name: _written(part, field, writers) for name, part, field in parts if part is not None}


def encode(value: object, special: Special | None = None) -> dict[str, Any]:
    """`value` is a dataclass. A field that is None is left out."""
    data: dict[str, Any] = _written(value, type(value), {**_WRITERS, **(special or {})})
    return data
