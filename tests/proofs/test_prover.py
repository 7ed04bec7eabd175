"""The prover refuses what is false, undefined or out of scope, and accepts its true neighbour."""

from fractions import Fraction

import pytest
import sympy

from certify.symbolic import Proof, equal, every, exp, implies, larger, lemma, ln, sqrt, total, when
from certify.symbolic.terms import Unproved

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
        ([x > 0, y > 0], equal(ln(x / y), ln(x) - ln(y)), equal(ln(x + y), ln(x) + ln(y))),
        ([], exp(x) >= 1 + x, exp(x) > 1 + x),
        ([x < y], exp(x) < exp(y), exp(x * x) < exp(y * y)),
        ([], equal(exp(x + y), exp(x) * exp(y)), equal(exp(x * y), exp(x) * exp(y))),
        ([x > 1, y > 0], x**y > 1, x**y >= x),
        ([x > 0], sympy.log(x) <= x - 1, sympy.sqrt(x) <= x),
        ([], abs(x) + larger(y, z) >= z, abs(x) + larger(y, z) > z),
        ([], sympy.ceiling(x) < x + 1, sympy.floor(x) < x),
        ([], when(x > 0, x, 1) > 0, when(x >= 0, x, 1) > 0),
    ],
    ids=str,
)
def test_a_false_step_is_refused(hypotheses, true, false):
    supposing(*hypotheses).show("True", true)
    for options in ({}, {"cases": [x > y]}, {"using": [true]}):
        with pytest.raises(Unproved):
            supposing(*hypotheses).show("False", false, **options)


@pytest.mark.parametrize("claim", [True, 0.1 + 0.2 > 0.3, x * x + 0.5 > 0, x == x])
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
    return a < b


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
        (hidden, (x, x)),
    ):
        with pytest.raises(Unproved):
            p.use(faulty, *terms)


@lemma("Nothing divided by anything", "a b")
def nothing_divided(p, a, b):
    p.given("Suppose", equal(a, 0))
    return equal(a / b, 0)


def test_a_lemma_is_not_cancelled_into_a_falsehood():
    p = supposing(equal(x, 0))
    p.use(nothing_divided, x, x)  # sympy would write x/x = 0 as 1 = 0
    with pytest.raises(Unproved):
        p.show("Anything", y > 0)


@lemma("A positive whole number", "")
def at_least_one(p):
    (n,), (count,) = p.integers("n"), p.sequences("N", whole=True)
    p.given("Suppose", n > 0, count(n) > 0)
    return n + count(n) >= 2


def test_a_whole_number_takes_only_whole_terms():
    p = supposing(x > 0)
    p.use(at_least_one, {"n": 3, "N": lambda k: k})
    for terms in ({"n": x, "N": lambda k: 1}, {"n": 1, "N": lambda k: x}, {"n": 1}):
        with pytest.raises(Unproved):
            p.use(at_least_one, terms)


def running_sum():
    p = Proof()
    (n,), (r, s) = p.integers("n"), p.sequences("r S")
    p.given("Rewards", n >= 1, every(1, n, lambda t: [r(t) >= 0, r(t) <= 1]), equal(s(0), 0))
    p.given("Their sums", every(1, n, lambda t: equal(s(t), s(t - 1) + r(t))))
    return p, n, r, s


def test_a_range_is_used_only_inside_its_ends():
    p, n, r, _ = running_sum()
    p.show("The ends", r(1) <= 1, r(n) <= 1, ~every(1, n, lambda t: r(t) > 1))
    for false in (r(0) <= 1, r(n + 1) <= 1, every(0, n, lambda t: r(t) <= 1), r(2) <= 1):
        with pytest.raises(Unproved):
            p.show("Outside", false)
    bounded = every(1, n, lambda t: r(t) <= 1)
    p.at("Inside", bounded, n)
    for claim, point in (
        (bounded, 0),
        (bounded, (n + 1) / 2),
        (every(1, n, lambda t: r(t) < 1), n),
    ):
        with pytest.raises(Unproved):
            p.at("Outside, between or false", claim, point)


def test_induction_over_a_range_needs_its_base_and_its_step():
    p, n, r, s = running_sum()
    for false, fault in (
        (every(0, n, lambda t: s(t) < t), "base"),
        (every(0, n, lambda t: 2 * s(t) <= t), "step"),
        (every(0, n + 1, lambda t: s(t) <= t), "step"),
    ):
        with pytest.raises(Unproved, match=fault), p.induct("False", false):
            pass
    with p.induct("True", every(0, n, lambda t: equal(s(t), total(1, t, r)))):
        pass
    p.summed("Term by term", every(1, n, lambda t: 2 * r(t) <= 2))
    p.show("So", s(n) <= n)
    with pytest.raises(Unproved):
        p.show("Too much", s(n) < n)


def test_a_block_that_proves_a_range_takes_no_hypothesis():
    p, n, r, _ = running_sum()
    for rule in (p.each, p.induct):
        with pytest.raises(Unproved, match="cannot stand"), rule("", every(0, 0, lambda t: n > 0)):
            p.given("Smuggled", r(1) > 5)


def test_a_sum_is_linear_and_an_empty_one_is_0():
    p, n, r, s = running_sum()
    p.show("Linear", equal(total(1, n, lambda k: s(0) * r(k) + 2), s(0) * total(1, n, r) + 2 * n))
    p.show("Empty", equal(total(1, -n, lambda k: r(k) + 1), 0))
    inner = total(1, 2, lambda k: total(1, k, lambda k2: k))
    for false in (equal(total(1, n, r), total(1, n, s)), equal(inner, 4), total(1, -n, r) > 0):
        with pytest.raises(Unproved):
            p.show("False", false)


def test_a_part_leaves_only_an_implication():
    p = supposing()
    with p.part("A case"):
        p.given("Here", x > 1)
        p.show("So", x * x > 1)
    with p.part("A case that hides behind its own symbol"):
        (w,) = p.numbers("w")
        p.given("Here", y > w, w > 0)
        p.show("So", y > 0)
    p.show("Kept", implies(x > 1, x * x > 1))
    for false in (x * x > 1, y > 0):
        with pytest.raises(Unproved):
            p.show("Not kept", false)


def test_an_identity_may_cancel_before_its_last_divisor_is_cleared():
    p = supposing(x > 1, y > 1, z >= 1)
    p.show("Cancel", equal(sqrt(ln(x) / z) * sqrt(ln(y) / ln(x)), sqrt(ln(y) / z)))
