"""From hypotheses that are true of some numbers, nothing follows that is false of them."""

import math
import random
from fractions import Fraction

import pytest
import sympy
from hypothesis import settings

from certify.symbolic import Proof, every, exp, implies, knowledge, larger, ln, sqrt, total, when
from certify.symbolic.terms import Reciprocal, Unproved, compared, negated, product

# Each operation on terms, and on floats with 0 for what is undefined.
UNARY = [
    (sqrt, lambda a: math.sqrt(max(a, 0))),
    (ln, lambda a: math.log(a) if a > 1e-9 else 0),
    (lambda a: exp(larger(-abs(a), -3)), lambda a: math.exp(max(-abs(a), -3))),
    (Reciprocal, lambda a: 1 / a if abs(a) > 1e-9 else 0),
    (lambda a: sympy.floor(a, evaluate=False), lambda a: math.floor(a + 1e-9)),
]
BINARY = [
    (lambda a, b: a + b,) * 2,
    (lambda a, b: a - b,) * 2,
    (lambda a, b: product([a, b]), lambda a, b: a * b),
    (larger, max),
    (lambda a, b: when(compared("<", a, b), a, 1), lambda a, b: a if a < b - 1e-9 else 1),
]


class World:
    """Random numbers, and random terms with their values there."""

    def __init__(self, seed, p):
        self.random = random.Random(seed)
        reals = {x: Fraction(self.random.randint(-4, 4), 2) for x in p.numbers("x y")}
        self.wholes = {n: self.random.randint(-1, 3) for n in p.integers("m n")}
        self.symbols = {**reals, **self.wholes}
        (self.f,) = p.sequences("f")

    def term(self, depth):
        """A term in k, and its value at k."""
        kind, choose = self.random.randrange(7 if depth else 3), self.random.choice
        if kind == 0:
            symbol, value = choose(list(self.symbols.items()))
            return lambda k: symbol, lambda k: float(value)
        if kind == 1:
            shift = choose([-1, 0, 1])
            return lambda k: sympy.sympify(k + shift), lambda k: k + shift
        if kind == 2:
            return self.f, lambda k: k * k % 3 - 1
        a, at = self.term(depth - 1)
        if kind == 3:
            symbolic, numeric = choose(UNARY)
            return lambda k: symbolic(a(k)), lambda k: numeric(at(k))
        if kind == 4:
            return (
                lambda k: total(1, k, lambda i: a(i) + k),
                lambda k: sum(at(i) + k for i in range(1, k + 1)),
            )
        (b, bt), (symbolic, numeric) = self.term(depth - 1), choose(BINARY)
        return lambda k: symbolic(a(k), b(k)), lambda k: numeric(at(k), bt(k))

    def claim(self):
        """A claim that is true here."""
        (a, at), (b, bt) = self.term(2), self.term(self.random.randrange(2))
        n, value = self.random.choice(list(self.wholes.items()))
        sign = self.random.choice(["<", "<=", "==", ">=", ">"])

        def holds(k):
            return bool(sympy.Rel(round((at(k) - bt(k)) * 10**7), 0, sign))

        claim, is_true = compared(sign, a(n), b(n)), holds(value)
        if self.random.random() < 0.3:
            claim = every(0, n, lambda k: compared(sign, a(k), b(k)))
            is_true = all(map(holds, range(value + 1)))
        return claim if is_true else negated(claim)


@pytest.mark.parametrize("seed", range(max(12, settings().max_examples // 4)))
def test_nothing_false_follows_from_what_is_true(seed, monkeypatch):
    monkeypatch.setattr(knowledge, "HARD", ())  # the same questions, at more cost
    world = World(seed, p := Proof())
    for symbol, value in world.symbols.items():
        p.given("Its value or a bound", compared(world.random.choice(["==", ">="]), symbol, value))
    p.given("True claims", *(world.claim() for _ in range(3)))
    p.given("And a true case", implies(world.claim(), world.claim()))
    with pytest.raises(Unproved, match="could not show"):
        p.show("False", negated(world.claim()))
