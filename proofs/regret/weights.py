"""Exponential weights on one path, and the two parabolas above exp that their analysis needs."""

from fractions import Fraction

from certify.formulas.exploring import CURVATURE
from certify.symbolic import Claim, Proof, Term, equal, every, exp, lemma, ln, statement, total

from .._index import KERNEL


@lemma("Up to 1, exp lies under a parabola", "y")
def under_parabola(p: Proof, y: Term) -> Claim:
    p.given("The range", y <= 1)

    def ratio(x: Term) -> Term:
        return (1 + x + CURVATURE * x * x) / exp(x)

    turn = 2 - 1 / CURVATURE
    with p.part("Below 0"):
        p.given("The case", y <= 0)
        p.falls("Their ratio falls to 1", ratio, y, 0)
        p.show("So", ratio(y) >= 1)
    with p.part("Just above 0"):
        p.given("The case", y >= 0, y <= turn)
        p.falls("Their ratio rises from 1", lambda x: -ratio(x), 0, y)
        p.show("So", ratio(y) >= 1)
    with p.part("Near 1"):
        p.given("The case", y >= turn)
        p.falls("Their ratio falls, and ends above 1", ratio, y, 1)
        p.show("So", ratio(y) >= 1)
    p.show("In each case", ratio(y) >= 1)
    return exp(y) <= 1 + y + CURVATURE * y * y


@lemma("Below 0, exp lies under its Taylor parabola", "y")
def under_taylor(p: Proof, y: Term) -> Claim:
    p.given("The range", y <= 0)
    p.falls("Their ratio falls to 1", lambda x: (1 + x + x * x * Fraction(1, 2)) / exp(x), y, 0)
    return exp(y) <= 1 + y + y * y / 2


@statement("weights-potential", "No exponential weight outgrows the sum of all", source=KERNEL)
def potential(p: Proof) -> Claim:
    rounds, n = p.integers("T n")
    summed, growth, exponent = p.sequences("W g Y")
    p.given("n weights start at 1", rounds >= 0, n >= 1, equal(summed(0), n))
    p.given(
        "In round t their sum W grows by at most the share g",
        every(0, rounds, lambda t: summed(t) > 0),
        every(1, rounds, lambda t: summed(t) <= summed(t - 1) * (1 + growth(t))),
    )
    p.given("One of the weights is exp Y", exp(exponent(rounds)) <= summed(rounds))
    grown = every(0, rounds, lambda t: ln(summed(t)) <= ln(n) + total(1, t, growth))
    with p.induct("Round by round", grown) as t:
        p.show("The step", summed(t) > 0, summed(t + 1) <= summed(t) * (1 + growth(t + 1)))
        p.show("As a share", (summed(t + 1) - summed(t)) / summed(t) <= growth(t + 1))
        p.ln_tangent(summed(t), summed(t + 1))
    p.ln_tangent(summed(rounds), exp(exponent(rounds)))
    p.instance(equal(rounds, 1), equal(n, 1), equal(exponent(1), 0), equal(summed(1), 1))
    return exponent(rounds) <= ln(n) + total(1, rounds, growth)
