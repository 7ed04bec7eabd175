"""Frozen dataclasses as JSON values and back, strictly, led by their type annotations.

Fractions and counts are strings. An `Action` is an integer counted from 1. A field that is
None is left out.
"""

import dataclasses
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NoReturn, Union, get_args, get_origin, get_type_hints

from certify.formats.numbers import parse_number, quoted
from certify.model import limits
from certify.model.errors import InputError
from certify.model.numbers import exact_text

EXACT_NUMBER = r"-?[0-9]+(/[0-9]+|\.[0-9]+)?"
_EXACT_NUMBER = re.compile(EXACT_NUMBER)
_ZERO = Fraction(0)


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def without_none(kind: Any) -> tuple[Any, bool]:
    """The type inside `X | None`, and whether None was allowed."""
    if get_origin(kind) in (Union, UnionType):
        (inner,) = (part for part in get_args(kind) if part is not NoneType)
        return inner, True
    return kind, False


def encode(value: Any, kind: Any, special: Mapping[type, Callable[[Any], Any]]) -> Any:
    if kind is Fraction or kind is int:
        return exact_text(value) if value else "0"
    inner, optional = without_none(kind)
    if optional:
        return encode(value, inner, special)
    if kind in special:
        return special[kind](value)
    if get_origin(kind) is Annotated:
        return value + 1
    if get_origin(kind) is tuple:
        item_kind = get_args(kind)[0]
        return [encode(item, item_kind, special) for item in value]
    if dataclasses.is_dataclass(value):
        return {
            name: encode(getattr(value, name), field_kind, special)
            for name, field_kind in field_types(kind).items()
            if getattr(value, name) is not None
        }
    return value


def _refuse(place: str, cause: str) -> NoReturn:
    raise InputError(f"{place or 'the certificate'}: {cause}")


def _number(data: object, place: str) -> Fraction:
    if data == "0":
        return _ZERO
    if not isinstance(data, str) or not _EXACT_NUMBER.fullmatch(data):
        _refuse(place, 'must be an exact number in a string, such as "10/11"')
    try:
        return parse_number(data, limits.WITNESS_DIGITS)
    except InputError as error:
        _refuse(place, str(error))


def decode(
    data: object, kind: Any, special: Mapping[type, Callable[[Any], Any]], place: str = ""
) -> Any:
    if kind is Fraction:
        return _number(data, place)
    if kind is int:
        count = _number(data, place)
        if count.denominator != 1 or not 0 <= count <= 10**30:
            _refuse(place, "must be a whole number from 0 to 10^30")
        return count.numerator
    inner, optional = without_none(kind)
    if optional:
        return None if data is None else decode(data, inner, special, place)
    if kind in special:
        return special[kind](data)
    if get_origin(kind) is Annotated:
        if type(data) is not int or data < 1:
            _refuse(place, "must be an integer, counted from 1")
        return data - 1
    if get_origin(kind) is Literal:
        if not isinstance(data, str) or data not in get_args(kind):
            _refuse(place, f"must be one of: {', '.join(get_args(kind))}")
        return data
    if get_origin(kind) is tuple:
        if not isinstance(data, list):
            _refuse(place, "must be a list")
        item_kind = get_args(kind)[0]
        return tuple(decode(x, item_kind, special, f"{place}[{i}]") for i, x in enumerate(data))
    if kind is bool or kind is str:
        if type(data) is not kind:
            _refuse(place, "must be true or false" if kind is bool else "must be a string")
        return data
    return _record(data, kind, special, place)


def _record(
    data: object, kind: type, special: Mapping[type, Callable[[Any], Any]], place: str
) -> Any:
    if not isinstance(data, dict):
        _refuse(place, "must be an object")
    kinds = field_types(kind)
    for key in data:
        if key not in kinds:
            _refuse(place, f"unknown key {quoted(str(key))}")
    values = {}
    for name, field_kind in kinds.items():
        if name not in data and not without_none(field_kind)[1]:
            _refuse(place, f"`{name}` is missing")
        values[name] = decode(data.get(name), field_kind, special, f"{place}.{name}".lstrip("."))
    return kind(**values)
