"""What a formula asks of its numbers. The kernel gives intervals, and the proofs give symbols."""

from typing import Any, Protocol

Number = Any  # anything with + − × ÷; a quotient always has a Fraction, interval or symbol in it


class Functions(Protocol):
    def sqrt(self, value: Number, /) -> Number: ...

    def ln(self, value: Number, /) -> Number: ...

    def min(self, *values: Number) -> Number: ...

    def max(self, *values: Number) -> Number: ...
