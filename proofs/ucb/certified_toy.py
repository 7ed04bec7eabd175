"""Appendix D's "certified toy instance", put to Appendix D's test."""

from fractions import Fraction

from certify.formulas.attack import margin
from certify.symbolic import Claim, Erratum, Proof, equal, statement

from .._index import PAPER
from ._examples import HORIZON, VALUE, toy_lock_in, toy_margin


@statement(
    "certified-toy",
    "The toy run of Table 1",
    source=PAPER,
    errata=(Erratum("false", 'The run that is called "certified" fails Appendix D\'s own test.'),),
)
def certified_toy(p: Proof) -> Claim:
    """The attack passes the test exactly if Δ > 10·τ."""
    locked, tau = p.numbers("Δ τ")
    gain = p.show(
        "The margin in this game",
        equal(margin(locked, 1, VALUE, tau, 0), (locked - 10 * tau) / 11),
    )
    p.example(
        "c = 0.2: Δ = 3,525, so the escape is in Table 1's round 4,528, and the margin is −6495/11",
        toy_lock_in("0.2", 1000) == 3525 == 4528 - 1002 - 1
        and toy_margin("0.2", 1000) == Fraction(-6495, 11),
    )
    p.example(
        "Table 1's 150,187.61 is below T·V; its gain is over a simulated baseline",
        Fraction("150187.61") < HORIZON * VALUE,
    )
    p.example(
        "c = 0.13: Δ = 195,235, and the margin is 185215/11",
        toy_lock_in("0.13", 1000) == 195_235 and toy_margin("0.13", 1000) == Fraction(185_215, 11),
    )
    return gain
