"""A number means exactly what was typed: 0.45 is 9/20, 2e5 an integer, 010 ten."""

import re
from decimal import Decimal
from fractions import Fraction

from certify.model import limits
from certify.model.errors import InputError

_DECIMAL = re.compile(r"[+-]?([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_PLAIN = re.compile(r"(-?[0-9]{1,40})(?:\.([0-9]{1,40})|/([1-9][0-9]{0,39}))?")
_GROUPING = re.compile(r"(?<=[0-9])_(?=[0-9])")
_ROOT = re.compile(r"(?:([^*]*)\*)?\s*sqrt\s*\(([^()]*)\)\s*(?:([*/])(.*))?", re.IGNORECASE)

Ratio = tuple[int, int]  # a numerator and a positive denominator, perhaps not in lowest terms


def quoted(text: str) -> str:
    """User text for a message: short, and without control characters."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _decimal(text: str, whole_text: str, most_digits: int) -> Fraction:
    match = _DECIMAL.fullmatch(text.strip())
    if not match or not (match[1] or match[2]):
        raise InputError(
            f"{quoted(whole_text)} is not a number; write one like 3, -0.45, 1/3 or 2e5"
        )
    whole, places, exponent = match.groups("")
    if len(whole) + len(places) > most_digits:
        raise InputError(f"{quoted(whole_text)} has more than {most_digits:,} digits")
    if exponent and (len(exponent) > 20 or abs(int(exponent)) > limits.EXPONENT):
        raise InputError(f"{quoted(whole_text)} has an exponent beyond ±{limits.EXPONENT:,}")
    return Fraction(Decimal(match[0]))


def plain_ratio(text: str) -> Ratio | None:
    """The quick way for short, plain spellings: 3, -0.45, 9/20. None for all others."""
    if not (match := _PLAIN.fullmatch(text)):
        return None
    whole, places, bottom = match.groups()
    if places:
        return int(whole + places), 10 ** len(places)
    return int(whole), int(bottom) if bottom else 1


def parse_number(text: str, most_digits: int = limits.INPUT_DIGITS) -> Fraction:
    if ratio := plain_ratio(text):
        return Fraction(*ratio)
    plain = text.replace("−", "-")
    top, slash, bottom = (_GROUPING.sub("", plain) if "_" in plain else plain).partition("/")
    numerator = _decimal(top, text, most_digits)
    if not slash:
        return numerator
    denominator = _decimal(bottom, text, most_digits)
    if not denominator:
        raise InputError(f"{quoted(text)} divides by zero")
    return numerator / denominator


def parse_ratio(text: str) -> Ratio:
    return plain_ratio(text) or parse_number(text).as_integer_ratio()


def parse_whole(text: str) -> int:
    if (value := parse_number(text)).denominator != 1:
        raise InputError(f"{quoted(text)} is not a whole number")
    return value.numerator


def parse_square(text: str) -> Fraction:
    """The square of a positive number, which may be spelt sqrt(2), 0.5*sqrt(2) or sqrt(2)/2."""
    root = _ROOT.fullmatch(text.strip())
    before, inside, sign, after = root.groups() if root else (text, "1", None, None)
    parts = [parse_number("1" if p is None else p) for p in (before, inside, after)]
    if min(parts) <= 0:
        raise InputError(f"must be above 0, but is {quoted(text)}")
    factor = parts[0] / parts[2] if sign == "/" else parts[0] * parts[2]
    return factor * factor * parts[1]
