"""JSON values as frozen dataclasses.

Each shape is declared once, as a dataclass. msgspec gets a twin of it whose plain values are
spelt as in spelling.py, and gives both the strict decoder and the JSON Schema. Only a field that
may be None may be left out. `Annotated[dict, "module:Name"]` names a shape that loads when needed.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from pkgutil import resolve_name
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, NewType, Union, get_args, get_origin, get_type_hints

import msgspec

from certify.formats.decoder.spelling import SPELLINGS
from certify.kernel.game.values import Bounds
from certify.model.errors import InputError
from certify.model.instance import Instance, Settings

# The shapes of these depend on the follower, so the caller brings a function for each.
Special = Mapping[Any, Callable[[Any], Any]]
_SPECIAL = (Instance, Settings, Bounds)
_PATTERN = re.compile(r"Expected `str` matching regex.*")


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _members(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def plain(kind: Any) -> Any:
    """All labels are spelt alike."""
    return NewType if isinstance(kind, NewType) else kind


def kind_of(value: object, declared: Any) -> Any:
    """The member of a union that a value has. Members differ in being a list, a record or plain."""
    first, *others = (member for member in _members(declared) if member is not NoneType)
    form = isinstance(value, tuple), is_dataclass(value) or isinstance(value, msgspec.Struct | dict)
    fits = (k for k in others if (get_origin(k) is tuple, is_dataclass(k) or is_late(k)) == form)
    return next(fits, first)


def is_late(kind: Any) -> bool:
    return get_args(kind)[:1] == (dict,) and get_origin(kind) is Annotated


@cache
def wire_type(kind: Any, whole: bool = False) -> Any:
    if is_late(kind):
        return wire_type(resolve_name(get_args(kind)[1]), whole) if whole else dict[str, Any]
    if kind in _SPECIAL:
        return Annotated[dict[str, Any], msgspec.Meta(title=kind.__name__)]
    if spelling := SPELLINGS.get(plain(kind)):
        return spelling.wire
    if len(members := _members(kind)) > 1:
        return reduce(or_, (wire_type(member, whole) for member in members))
    if get_origin(kind) is tuple:
        return GenericAlias(tuple, tuple(wire_type(item, whole) for item in get_args(kind)))
    if not isinstance(kind, type) or not is_dataclass(kind):
        return kind
    fields = [
        (name, wire_type(field, whole), None if NoneType in _members(field) else msgspec.NODEFAULT)
        for name, field in field_types(kind).items()
    ]
    return msgspec.defstruct(
        kind.__name__, fields, module=kind.__module__, kw_only=True, forbid_unknown_fields=True
    )


def _read(value: Any, declared: Any, place: str, special: Special) -> Any:
    kind = kind_of(value, declared)
    if value is None:
        return None
    if is_late(kind):
        return decode(value, resolve_name(get_args(kind)[1]), place)
    if kind in special:
        return special[kind](value)
    if spelling := SPELLINGS.get(plain(kind)):
        return spelling.read(value)
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]  # all of a tuple's items have one type
        if spelling := SPELLINGS.get(item):  # quickly, since a policy can hold a million numbers
            return tuple(map(spelling.read, value))
        return tuple(_read(each, item, place, special) for each in value)
    if not isinstance(kind, type) or not is_dataclass(kind):
        return value
    parts = {
        name: _read(getattr(value, name), field, f"{place}.{name}", special)
        for name, field in field_types(kind).items()
    }
    return kind(**parts)


def decode(data: object, kind: Any, place: str = "", special: Special | None = None) -> Any:
    try:
        wire = msgspec.convert(data, wire_type(kind))
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        cause = _PATTERN.sub('must be an exact number in a string, such as "10/11" or "3"', cause)
        where = (place + path.rstrip("`")).lstrip(".") or "the certificate"
        raise InputError(f"{where}: {repr(cause[:150])[1:-1]}") from None
    return _read(wire, kind, place, special or {})
