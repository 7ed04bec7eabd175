"""How a certificate spells each kind of plain value. There is one spelling, and no float."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pkgutil import resolve_name
from typing import Annotated, Any, NamedTuple, NewType

from msgspec import Meta

from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Action, Matrix
from certify.model.numbers import Square, common_denominator

_LABEL = "certify.formats.decoder.labels:label"  # only a certificate of a log has labels
_ZERO = Fraction(0)
_UNSIGNED = r"[0-9]+(/0*[1-9][0-9]*|\.[0-9]+)?"


class Spelling(NamedTuple):
    wire: Any  # the JSON value's type, for msgspec
    read: Callable[[Any], Any]


def _text(title: str, pattern: str) -> Any:
    # In Python `$` also matches before a last line break.
    return Annotated[str, Meta(title=title, pattern=rf"^({pattern})$(?!\n)")]


def _integer(digits: str) -> int:
    if len(digits) > limits.WITNESS_DIGITS:
        raise InputError(f"holds a number of more than {limits.WITNESS_DIGITS:,} digits")
    return int(digits) if len(digits) < 100 else int(Decimal(digits))


def _split(text: str) -> tuple[str, str]:
    """The digits of the numerator and of the denominator."""
    whole, _, places = text.partition(".")
    top, _, bottom = whole.partition("/")
    return top + places, bottom or "1" + "0" * len(places)


def _number(text: str) -> Fraction:
    return _ZERO if text == "0" else Fraction(*map(_integer, _split(text)))


def _square(text: str) -> Fraction:
    return _number(text[5:-1]) if text.startswith("sqrt") else _number(text) ** 2


def _matrix(rows: list[list[str]]) -> Matrix:
    """Without the time and memory of a Fraction for each of a million payoffs."""
    size = len(rows) * len(rows[0])
    if size > limits.PAYOFFS or len(set(map(len, rows))) > 1:
        raise InputError(f"a matrix has rows of one length, and at most {limits.PAYOFFS:,} payoffs")
    bottoms = {text: _integer(text) for text in {_split(cell)[1] for row in rows for cell in row}}
    digits = min(limits.DENOMINATOR_DIGITS, limits.MATRIX_DIGITS // size)
    common = common_denominator(bottoms.values(), digits)
    factors = {text: common // bottom for text, bottom in bottoms.items()}
    columns = (map(_split, column) for column in zip(*rows, strict=True))
    scaled = (tuple(_integer(top) * factors[bottom] for top, bottom in c) for c in columns)
    return Matrix(tuple(scaled), common)


_NUMBER = _text("number", f"-?{_UNSIGNED}")
_FILLED = Meta(min_length=1)
_ROWS = Annotated[list[Annotated[list[_NUMBER], _FILLED]], Meta(title="matrix", min_length=1)]  # type: ignore[valid-type]

SPELLINGS: dict[Any, Spelling] = {
    Fraction: Spelling(_NUMBER, _number),
    int: Spelling(_text("count", "[0-9]{1,31}"), int),
    Square: Spelling(_text("root", rf"{_UNSIGNED}|sqrt\({_UNSIGNED}\)"), _square),
    Action: Spelling(Annotated[int, Meta(title="action", ge=1)], lambda number: number - 1),
    Matrix: Spelling(_ROWS, _matrix),
    str: Spelling(Annotated[str, Meta(title="name")], str),
    NewType: Spelling(int | str, lambda data: resolve_name(_LABEL)(data)),
}
