"""Numbers as spreadsheets show them: 0,45 and 1,200.50 and 45% and (5) and $3."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from certify.formats.numbers import parse_number, quoted
from certify.model.errors import InputError

DecimalMark = Literal[".", ","]

_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CURRENCY = re.compile(r"^([+-]?)[$€£¥]\s*|[$€£¥]$")
_SPACED_GROUPS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[\s'’][0-9]{3})+(?:[.,][0-9]*)?")
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]*)?(?:[eE].+)?"),
    ",": re.compile(r"[+-]?(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]*)(?:,[0-9]*)?(?:[eE].+)?"),
}


def _undressed(cell: str) -> tuple[str, Fraction | int]:
    """The digits and marks of a cell, and the factor that its dress stands for."""
    text = cell.strip().replace("−", "-")
    factor: Fraction | int = 1
    if text.startswith("(") and text.endswith(")"):
        text, factor = text[1:-1].strip(), -1
    if text.endswith("%"):
        text, factor = text[:-1].strip(), Fraction(factor, 100)
    text = _CURRENCY.sub(r"\1", text, count=1).rstrip()
    return re.sub(r"[\s'’]", "", text) if _SPACED_GROUPS.fullmatch(text) else text, factor


def _readings(text: str) -> list[DecimalMark]:
    """The decimal marks under which this is a number with a mark in it."""
    if ("." not in text and "," not in text) or not re.search("[0-9]", text):
        return []
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that the cells which can be read only one way agree on."""
    marks = {found[0] for cell in cells if len(found := _readings(_undressed(cell)[0])) == 1}
    return marks.pop() if len(marks) == 1 else None


def parse_cell(cell: str, mark: DecimalMark | None) -> Fraction:
    """`mark` settles cells such as 1,234. Without it they are refused."""
    if mark == "." and _PLAIN.fullmatch(cell):
        return parse_number(cell)
    text, factor = _undressed(cell)
    readings = _readings(text)
    if len(readings) == 2 and mark is None:
        raise InputError(
            f"{quoted(cell)} is ambiguous: its mark may start the decimals or group thousands; "
            f"write {re.sub('[.,]', '', text)} or {text.replace(',', '.')}0"
        )
    if readings:
        point = readings[0] if len(readings) == 1 else mark
        text = text.replace(".", "").replace(",", ".") if point == "," else text.replace(",", "")
    return parse_number(text) * factor


def is_number(cell: str) -> bool:
    try:
        parse_cell(cell, ".")
    except InputError:
        return False
    return True
