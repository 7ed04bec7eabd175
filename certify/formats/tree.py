"""Input as a tree of text in which every value remembers its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any, Literal, NoReturn, TypeVar

from certify.formats.numbers import parse_number, parse_square, parse_whole, quoted
from certify.model import job_limits, limits
from certify.model.errors import InputError
from certify.model.numbers import exact_text

Value = TypeVar("Value")
Word = TypeVar("Word", bound=str)
Form = Literal["plain", "text", "number", "list", "mapping"]
Labels = tuple[str, ...] | range  # A range is pandas' own numbering, which names nothing.


@dataclass(frozen=True)
class Source:
    """A file, a flag or a Python argument."""

    name: str


def _suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:100], known, n=1)
    return f"did you mean `{close[0]}`?" if close else f"use one of: {', '.join(known)}"


@dataclass(frozen=True, slots=True)
class Scalars:
    """A list's items, where they share their line and form. A matrix needs no node per cell."""

    texts: list[str]
    form: Form


@dataclass(slots=True)
class Node:
    value: str | Scalars | list[Node] | list[tuple[Node, Node]] | None
    source: Source
    line: int = 0
    form: Form = "plain"
    key: str = ""  # the dotted path of keys that leads here
    labels: tuple[Labels, Labels] = ((), ())  # of a DataFrame's rows and columns

    def fail(self, cause: str) -> NoReturn:
        place = f"{self.source.name}:{self.line}" if self.line else self.source.name
        raise InputError(": ".join(filter(None, (place, self.key, cause)))) from None

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.fail(
                "has no value" if self.value is None else f"is a {self.form}; write one value"
            )
        return self.value

    def name(self) -> str:
        """As a key: letter case, and - or a space for _, do not matter."""
        return re.sub("[- ]", "_", self.text().strip().lower())

    def _parsed(self, parse: Callable[[str], Value]) -> Value:
        text = self.text()
        try:
            return parse(text)
        except InputError as error:
            self.fail(str(error))

    def number(self) -> Fraction:
        return self._parsed(parse_number)

    def whole(self) -> int:
        return self._parsed(parse_whole)

    def square(self) -> Fraction:
        return self._parsed(parse_square)

    def choice(self, words: Collection[Word]) -> Word:
        typed = self.text().strip().lower()
        for word in words:
            if word == typed:
                return word
        self.fail(f"{quoted(typed)} is not known; {_suggestion(typed, words)}")

    def texts(self) -> list[str]:
        quick = self.value.texts if isinstance(self.value, Scalars) else None
        return quick or [item.text() for item in self.items()]

    def items(self) -> list[Node]:
        if isinstance(self.value, Scalars):
            texts, form = self.value.texts, self.value.form
            return [Node(text, self.source, self.line, form, self.key) for text in texts]
        if self.form != "list" or not isinstance(self.value, list):
            self.fail("must be a list, such as [1, 0]")
        items = [item for item in self.value if isinstance(item, Node)]
        for item in items:
            item.key = self.key
        return items

    def pairs(self) -> list[tuple[Node, Node]]:
        if self.form != "mapping" or not isinstance(self.value, list):
            self.fail("must be made of `key: value` entries")
        pairs = [pair for pair in self.value if isinstance(pair, tuple)]
        for key, value in pairs:
            key.key = value.key = self.key
        return pairs

    def fields(self, known: Collection[str], required: Collection[str] = ()) -> dict[str, Node]:
        """The entries that have a value, by key."""
        found: dict[str, Node] = {}
        for key, value in self.pairs():
            if (name := key.name()) == "$schema":  # for editors
                continue
            if name not in known:
                key.fail(f"unknown key {quoted(key.text())}; {_suggestion(name, known)}")
            if name in found:
                key.fail(f"the key `{name}` is repeated; keep one")
            value.key = f"{self.key}.{name}" if self.key else name
            found[name] = value
        present = {name: node for name, node in found.items() if node.value is not None}
        for name in required:
            if name not in present:
                self.fail(f"`{name}` is missing")
        return present


def _labels(axis: Any) -> Labels:
    return range(len(axis)) if list(axis) == list(range(len(axis))) else tuple(map(str, axis))


def tree_of(data: object, source: Source) -> Node:
    """Python values as a tree. A float means its shortest decimal."""
    # A certificate spells out what a file may only name: one list per row, names and mixtures.
    most = room = 4 * job_limits.INSTANCE_VALUES

    def refuse(cause: str) -> NoReturn:
        Node(None, source).fail(cause)

    def spend(count: int) -> None:
        nonlocal room
        room -= count
        if room < 0:
            refuse(f"holds more than {most:,} values")

    def build(data: object, depth: int) -> Node:
        if data is None or isinstance(data, str):
            return Node(data, source, form="text")
        if isinstance(data, Fraction | Integral) and not isinstance(data, bool):
            exact = data if isinstance(data, Fraction) else int(data)
            # Spelling a number out takes time that is quadratic in its length.
            if max(abs(exact.numerator), exact.denominator).bit_length() > 4 * limits.INPUT_DIGITS:
                refuse(f"holds a number of more than {limits.INPUT_DIGITS:,} digits")
            return Node(exact_text(exact), source, form="number")
        if isinstance(data, Real | Decimal):
            return Node(str(data), source, form="number")
        if isinstance(data, PurePath):
            return Node(str(data), source, form="text")
        if depth > limits.NESTING:
            refuse(f"is nested more than {limits.NESTING} levels deep")
        if isinstance(data, Mapping):
            spend(len(data))
            pairs = [(build(k, depth + 1), build(v, depth + 1)) for k, v in data.items()]
            return Node(pairs, source, form="mapping")
        if getattr(data, "ndim", 0) and hasattr(data, "__array__"):
            if data.size > limits.PAYOFFS:  # type: ignore[attr-defined]
                refuse(f"holds an array of more than {limits.PAYOFFS:,} payoffs")
            if hasattr(data, "iloc") and hasattr(data, "columns"):
                # Column by column, or pandas would turn exact integers into floats.
                frame: Any = data
                rows = zip(*(column.to_numpy() for _, column in frame.items()), strict=True)
                labels = _labels(frame.index), _labels(frame.columns)
                return replace(build(list(rows), depth), labels=labels)
            array = data.__array__()
            # As Python floats, narrower ones would lose their own shortest decimals.
            data = array.tolist() if array.ndim == 1 and array.dtype == float else list(array)
        if isinstance(data, list | tuple):
            spend(len(data))
            kinds = set(map(type, data))
            if kinds == {str} or all(issubclass(kind, float) for kind in kinds):
                row = Scalars(list(map(str, data)), "text" if str in kinds else "number")
                return Node(row, source, form="list")
            return Node([build(item, depth + 1) for item in data], source, form="list")
        refuse(f"a {type(data).__name__} is not a number, text, list or mapping")

    return build(data, 0)
