"""The prover refuses what is false, undefined or out of scope, and accepts its true neighbour."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from second_opinion import follows

from certify.symbolic import Erratum, Proof, equal, lemma, ln, sqrt, statement
from certify.symbolic.knowledge import Unproved

x, y, z = sympy.symbols("x y z")


def supposing(*hypotheses):
    p = Proof()
    p.numbers("x y z")
    p.given("Suppose", *hypotheses)
    return p


@pytest.mark.parametrize(
    ("hypotheses", "true", "false"),
    [
        ([x >= 0], x + 1 > 0, x > 0),
        ([], x * x >= 0, x * x > 0),
        ([x >= 0, y > 0], x * y >= 0, x * y > 0),
        ([x <= y, z < 0], x * z >= y * z, x * z <= y * z),
        ([x < 0], 1 / x < 0, 1 / x > 0),
        ([x < y, y < 0], 1 / x > 1 / y, 1 / x < 1 / y),
        ([x < 0], equal(sqrt(x * x), -x), equal(sqrt(x * x), x)),
        ([x < 0, y < 0], sqrt(x * y) > 0, equal(sqrt(x * y), sqrt(x) * sqrt(y))),
        ([x >= 0, y >= 0], equal(sqrt(4 * x), 2 * sqrt(x)), equal(sqrt(x + y), sqrt(x) + sqrt(y))),
        ([], equal(sqrt(8), 2 * sqrt(2)), equal(sqrt(2), Fraction(99, 70))),
        ([x >= 1], ln(x) >= 0, ln(x) > 0),
        ([x > 0, x <= y], ln(x) <= ln(y), ln(y) <= ln(x)),
        ([], ln(2) > Fraction(69, 100), ln(2) > Fraction(6932, 10_000)),
        ([], equal((x + y) ** 2, x * x + 2 * x * y + y * y), equal((x + y) ** 2, x * x + y * y)),
        ([x >= 0], sqrt(x) >= 0, 1 / x >= 0),
        ([x >= 0], sqrt(x + 1) > 0, sqrt(x - 1) >= 0),
        ([x >= 0], ln(x + 1) >= 0, ln(x) <= ln(x + 1)),
    ],
    ids=str,
)
def test_a_false_step_is_refused(hypotheses, true, false):
    supposing(*hypotheses).show("True", true)
    for options in ({}, {"cases": [x > y]}, {"using": [true]}):
        with pytest.raises(Unproved):
            supposing(*hypotheses).show("False", false, **options)


@pytest.mark.parametrize("claim", [True, 0.1 + 0.2 > 0.3, x * x + 0.5 > 0, sympy.Ne(x * x, -1)])
def test_floats_and_booleans_are_no_claims(claim):
    with pytest.raises(Unproved):
        supposing(sympy.true).show("Not exact", claim)


def test_a_reason_is_proved_before_it_is_used():
    with pytest.raises(Unproved):
        supposing().show("Circular", x + 1 > 0, using=[x > 0])


def test_hypotheses_may_not_contradict_each_other():
    with pytest.raises(Unproved, match="contradict"):
        supposing(x > y, y >= x)


def test_facts_and_symbols_end_with_their_part():
    p = supposing()
    with p.part("A case"):
        (w,) = p.numbers("w")
        p.given("Here", x > 0)
    with pytest.raises(Unproved, match="could not show"):
        p.show("Not here", x > 0)
    with pytest.raises(Unproved, match="does not belong"):
        p.given("Nor here", w > 0)
    with pytest.raises(Unproved, match="already in use"):
        p.let("x", 1)


def sum_of_odd_numbers(start, step):
    p = Proof()
    with p.induction("Squares", {"n": 0, "S": start}, lambda n, s: [equal(s, n * n)]) as odd:
        n, total = odd.state
        if step:
            odd.to(n + 1, total + 2 * n + step)


def test_an_induction_needs_its_base_and_its_step():
    sum_of_odd_numbers(0, 1)
    for start, step, fault in ((1, 1, "base"), (0, 2, "step"), (0, None, "next value")):
        with pytest.raises(Unproved, match=fault):
            sum_of_odd_numbers(start, step)


@pytest.mark.parametrize(
    "false",
    [
        lambda p: p.falls("Rises", lambda t: t * t, x, y),
        lambda p: p.falls("Backwards", lambda t: -t, y, x),
        lambda p: p.falls("Flat", lambda t: z, x, y, strictly=True),
        lambda p: p.falls("Across a pole", lambda t: 1 / t, -1, 1),
        lambda p: p.concave("Convex", lambda t: t * t, 0, x, y),
        lambda p: p.concave("Outside its ends", lambda t: -t * t, 0, y, x),
        lambda p: p.ln_tangent(z, x),
        lambda p: p.ln_product(-x, -y),
        lambda p: p.example("Wrong", False),
        lambda p: p.search("Empty", "none", []),
        lambda p: p.search("One miss", "two cases", [True, False]),
    ],
)
def test_the_other_rules_check_their_conditions(false):
    p = supposing(x > 0, x < y)
    p.falls("A reciprocal", lambda t: 1 / t, x, y, strictly=True)
    p.concave("A logarithm", ln, x / 2, x, y)
    with pytest.raises(Unproved):
        false(p)


@lemma("Squares keep an order", "a b")
def squares(p, a, b):
    p.given("Suppose", a >= 0, a <= b)
    return p.show("Square", a * a <= b * b)


@lemma("Returns what it never showed", "a b")
def unshown(p, a, b):
    return a <= b


@lemma("Shows it only in one case", "a b")
def one_case(p, a, b):
    with p.part("A case"):
        p.given("Suppose", a < b)
        return p.show("So", a <= b)


@lemma("Hides a hypothesis behind another symbol", "a b")
def hidden(p, a, b):
    (middle,) = p.numbers("z")
    p.given("Suppose", a <= middle, middle <= b)
    return p.show("So", a <= b)


def test_a_lemma_applies_only_where_its_hypotheses_hold():
    p = supposing(x >= 0, x <= y, z >= x, z <= y)
    assert p.use(squares, x, y) == (x * x <= y * y)
    for faulty, terms in (
        (squares, (y, x)),
        (unshown, (x, y)),
        (one_case, (x, y)),
        (hidden, (x, y)),
    ):
        with pytest.raises(Unproved):
            p.use(faulty, *terms)


def status_of(prove, *errata):
    return statement("s", "", source="", hypotheses="", conclusion="", errata=errata)(prove).check()


def test_a_status_says_no_more_than_the_steps_do():
    def shows(p):
        p.show("A square", p.numbers("x")[0] ** 2 >= 0)

    assert status_of(shows).status == "proved"
    assert status_of(lambda p: p.example("One case", True)).status == "checked on cases"
    assert status_of(lambda p: p.argue("In words")).status == "assumed"
    assert status_of(shows, Erratum("false", "")).failure == "an erratum needs its example"


ATOMS = st.sampled_from([x, y, x, y, x - y, x + 1, sympy.Integer(1), sympy.Integer(-2)])
TERMS = st.one_of(
    ATOMS,
    st.builds(lambda a, b: a * b, ATOMS, ATOMS),
    st.builds(lambda a, b: a / b, ATOMS, ATOMS),
    st.builds(lambda a, b: sqrt(a * b), ATOMS, ATOMS),
)
ORDERS = st.sampled_from([sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge])


@settings(max_examples=max(100, settings().max_examples))
@given(
    st.lists(st.builds(lambda order, a: order(a, 0), ORDERS, ATOMS), min_size=2, max_size=3),
    st.builds(lambda order, a, b: order(a, b), ORDERS, TERMS, TERMS | st.just(0)),
)
def test_z3_confirms_whatever_random_claim_the_prover_accepts(hypotheses, claim):
    try:
        supposing(*hypotheses).show("Perhaps", claim)
    except Unproved:
        return
    assert follows(claim, hypotheses)


def test_an_identity_may_cancel_before_its_last_divisor_is_cleared():
    p = supposing(x > 1, y > 1, z >= 1)
    p.show("Cancel", equal(sqrt(ln(x) / z) * sqrt(ln(y) / ln(x)), sqrt(ln(y) / z)))
