"""Numbers as spreadsheets show them: 0,45 and 1,200.50 and 45% and $(5) and 3 €."""

import re
from collections.abc import Iterable
from fractions import Fraction

from certify.formats.numbers import Ratio, parse_number, plain_ratio, quoted
from certify.model.errors import InputError

_CURRENCY = re.compile(
    r"[A-Z]{0,2}\$|[£¤¥֏৳฿₠-⃀﷼＄￥￦元円]|(?<![^\W\d])(?:(?:kr|Fr|Rs|руб)\.?|zł|Kč|Ft|lei|Rp|RM|"
    r"USD|EUR|GBP|JPY|CHF|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW)(?![^\W\d])"
)
# Dashes are minus signs, and marks of writing direction are invisible.
_TYPOGRAPHY = str.maketrans("−–—‑’", "----'", "\u200b\u200e\u200f")
_AMOUNT = re.compile(r"([+(-]?)[\s¤]*+([0-9.,](?:.*[0-9.,])?)\s*+(%?)[\s¤]*+([)-]?)")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_DIGITS = re.compile(
    r"(?:[0-9]*|[1-9][0-9]{0,2}(?P<group>[.,'\s])(?:[0-9]{2,3}(?P=group))*[0-9]{3})"
    r"(?:(?!(?P=group))(?P<mark>[.,])[0-9]*)?(?:[eE][+-]?[0-9]+)?"
)
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
# Digits without words, readable or not: ~3, 5k, ½, a pair, or 2-Jan, which a sheet makes of 1/2.
# Then a sheet's errors and gaps. But #1, '=1, 0-10 and whole dates are names.
_LIKE_A_NUMBER = re.compile(
    r"(?!#\d|'[=@]|\d+[-+:]\d|\d+/\d+/)(?=.*(?:[\d¼-¾⅐-⅞∞]|nan|inf))"
    r"(?:(?<=[\d.])(?:e(?=[+-]?\d)|k\b|bn\b|-[a-z]{3}$)|nan\b|inf(?:inity)?\b|[\W\d_¼-¾⅐-⅞])++"
    r"|#[A-Z/0]+[!?]|#N/A|[-?.,;()\s]+",
    re.IGNORECASE,
)


def _undressed(cell: str) -> tuple[str, Fraction | int]:
    """The digits and marks of a cell, and the factor that its sign and % stand for."""
    text = _CURRENCY.sub("¤", cell.translate(_TYPOGRAPHY), count=1)
    if "".join(text.split()) in ("¤-", "-¤"):  # Accounting's zero. A bare dash may be a gap.
        return "0", 1
    text = text.strip().strip("¤").strip()
    if not (amount := _AMOUNT.fullmatch(text)) or not (sign := _SIGNS.get(amount[1] + amount[4])):
        return cell, 1
    return amount[2], Fraction(sign, 100) if amount[3] else sign


def _own_mark(digits: re.Match[str]) -> str | None:
    return digits["mark"] or {".": ",", ",": "."}.get(digits["group"])


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the cells which can be read only one way agree on."""
    texts = (_undressed(cell)[0] for cell in cells)
    found = (_DIGITS.fullmatch(text) for text in texts if not _AMBIGUOUS.fullmatch(text))
    marks = set(map(_own_mark, filter(None, found))) - {None}
    return marks.pop() if len(marks) == 1 else None


def parse_cell(mark: str | None, separator: str, cell: str) -> Ratio:
    """`mark` settles cells such as 1,234. Without it they are refused."""
    # A bare 1.234 means thousands only where decimal commas are usual, and so are semicolons.
    if not mark and separator != ";" and "," not in cell and not _CURRENCY.search(cell):
        mark = "."
    plain = cell.replace(",", ".") if mark == "," else cell
    if (mark == "." or "." not in cell) and (ratio := plain_ratio(plain)):
        return ratio
    if not cell:
        raise InputError("is empty; write a number")
    text, factor = _undressed(cell)
    if digits := _DIGITS.fullmatch(text):
        if not (mark := mark if _AMBIGUOUS.fullmatch(text) else _own_mark(digits) or "."):
            raise InputError(
                f"{quoted(cell)} is ambiguous: its mark may start the decimals or group thousands; "
                f"write {re.sub('[.,]', '', text)} or {text.replace(',', '.')}0"
            )
        text = re.sub(rf"(?!\{mark})[.,'\s]", "", text).replace(mark, ".")
    return (parse_number(text) * factor).as_integer_ratio()


def looks_like_number(cell: str) -> bool:
    """Whether a cell was meant as a payoff, readable or not. Such a cell is never a title."""
    return bool(_LIKE_A_NUMBER.fullmatch(_CURRENCY.sub("", cell.translate(_TYPOGRAPHY)).strip()))
