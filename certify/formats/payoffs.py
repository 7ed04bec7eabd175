"""A matrix read cell by cell. A million Fractions would take five times the time and memory."""

from collections.abc import Callable
from math import gcd
from typing import NoReturn

from certify.formats.numbers import Ratio
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Matrix
from certify.model.numbers import common_denominator

MOST_BITS = limits.MATRIX_DIGITS * 10 // 3
TOO_LONG = f"written out, the payoffs have more than {limits.MATRIX_DIGITS:,} digits; rescale them"


class Payoffs:
    """Collects the cells in order. Gives the same matrix as `Matrix.from_rows`."""

    def __init__(self, fail: Callable[[str], NoReturn]) -> None:
        self._fail = fail
        self._numerators: list[int] = []
        self._denominators: list[int] = []
        self._distinct: dict[int, int] = {}
        self._spare_bits = MOST_BITS

    def add(self, ratio: Ratio) -> None:
        common = gcd(*ratio)
        numerator, denominator = ratio[0] // common, ratio[1] // common
        self._spare_bits -= numerator.bit_length() + denominator.bit_length()
        if self._spare_bits < 0:
            self._fail(TOO_LONG)
        self._numerators.append(numerator)
        self._denominators.append(self._distinct.setdefault(denominator, denominator))

    def matrix(self, length: int) -> Matrix:
        """The matrix whose rows, of this length, were added one after the other."""
        digits = min(limits.DENOMINATOR_DIGITS, limits.MATRIX_DIGITS // len(self._numerators))
        try:
            common = common_denominator(self._distinct, digits)
        except InputError as error:
            self._fail(str(error))
        factors = {denominator: common // denominator for denominator in self._distinct}
        cells = [n * factors[d] for n, d in zip(self._numerators, self._denominators, strict=True)]
        return Matrix(tuple(tuple(cells[j::length]) for j in range(length)), common)
