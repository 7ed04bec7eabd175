"""Frozen dataclasses as JSON values and back.

Each shape is declared once, as a dataclass. msgspec gets a twin of it whose plain values are
spelt as in spelling.py, and gives both the strict decoder and the JSON Schema. Only a field that
may be None may be left out, and it is left out when it is None.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, NewType, Union, get_args, get_origin, get_type_hints

import msgspec

from certify.formats.spelling import LABEL, SPELLINGS, Spelling
from certify.kernel.game.values import Bounds
from certify.model.errors import InputError
from certify.model.instance import Instance, Settings

# The shapes of these depend on the follower, so the caller brings a function for each.
Special = Mapping[type, Callable[[Any], Any]]
_SPECIAL = (Instance, Settings, Bounds)
_PATTERN = re.compile(r"Expected `str` matching regex.*")


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _members(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def kind_of(value: object, declared: Any) -> Any:
    """The member of a union that a value has. Members differ in being a list, a record or plain."""
    first, *others = (member for member in _members(declared) if member is not NoneType)
    form = isinstance(value, tuple), is_dataclass(value) or isinstance(value, msgspec.Struct)
    return next((k for k in others if (get_origin(k) is tuple, is_dataclass(k)) == form), first)


def _spelling(kind: Any) -> Spelling | None:
    return LABEL if isinstance(kind, NewType) else SPELLINGS.get(kind)


@cache
def wire_type(kind: Any) -> Any:
    if kind in _SPECIAL:
        return Annotated[dict[str, Any], msgspec.Meta(title=kind.__name__)]
    if spelling := _spelling(kind):
        return spelling.wire
    if len(members := _members(kind)) > 1:
        return reduce(or_, map(wire_type, members))
    if get_origin(kind) is tuple:
        return GenericAlias(tuple, tuple(map(wire_type, get_args(kind))))
    if not isinstance(kind, type) or not is_dataclass(kind):
        return kind
    fields = [
        (name, wire_type(field), None if NoneType in _members(field) else msgspec.NODEFAULT)
        for name, field in field_types(kind).items()
    ]
    return msgspec.defstruct(
        kind.__name__, fields, module=kind.__module__, kw_only=True, forbid_unknown_fields=True
    )


def _converted(value: Any, declared: Any, special: Special, reading: bool) -> Any:
    """From the wire's types to ours, or from ours to JSON values."""
    if value is None:
        return None
    kind = kind_of(value, declared)
    if kind in special:
        return special[kind](value)
    if spelling := _spelling(kind):
        return spelling.read(value) if reading else spelling.write(value)
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]  # all of a tuple's items have one type
        if spelling := _spelling(item):  # a policy can hold a million numbers
            items = map(spelling.read if reading else spelling.write, value)
        else:
            items = map(lambda each: _converted(each, item, special, reading), value)  # noqa: C417
        return tuple(items) if reading else list(items)
    if not isinstance(kind, type) or not is_dataclass(kind):
        return value
    fields = {
        name: _converted(getattr(value, name), field, special, reading)
        for name, field in field_types(kind).items()
    }
    return kind(**fields) if reading else {k: v for k, v in fields.items() if v is not None}


def encode(value: object, special: Special | None = None) -> dict[str, Any]:
    """`value` is a dataclass."""
    data: dict[str, Any] = _converted(value, type(value), special or {}, reading=False)
    return data


def decode(data: object, kind: type, place: str = "", special: Special | None = None) -> Any:
    try:
        wire = msgspec.convert(data, wire_type(kind))
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        cause = _PATTERN.sub('must be an exact number in a string, such as "10/11" or "3"', cause)
        where = (place + path.rstrip("`")).lstrip(".") or "the certificate"
        raise InputError(f"{where}: {repr(cause[:150])[1:-1]}") from None
    return _converted(wire, kind, special or {}, reading=True)
