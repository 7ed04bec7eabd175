"""Ways in which a false or empty statement might pass for proved. None does."""

from contextlib import ExitStack, suppress

import pytest
import sympy

from certify.symbolic import equal, every, implies, lemma, ln, sqrt, statement, total, when
from certify.symbolic.terms import Unproved, compared

square = lemma("A square is not negative", "a")(lambda p, a: a * a >= 0)


@lemma("Equal arguments give equal values", "")
def congruent(p):
    (k,), (f,) = p.integers("k"), p.sequences("f")
    p.given("Suppose", equal(k, 0))
    return equal(f(k), f(0))


def outcome_of(prove):
    return statement("s", "")(lambda p: prove(p, *p.numbers("x"), *p.integers("n"))).check()


def a_root_squared_by_sympy(p, x, n):
    p.use(square, sympy.sqrt(x))
    return x >= 0


def an_imaginary_number(p, x, n):
    p.use(square, sympy.I)
    return x > 0


def a_sequence_that_looks_at_its_argument(p, x, n):
    p.given("Suppose", equal(n, 0))
    p.use(congruent, {"k": n, "f": lambda k: 1 if k == 0 else 0})
    return x > 0


def an_invariant_that_cancels_at_the_start(p, x, n):
    with p.induction("", {"s": 1 / x}, lambda s: [equal(s * x, 1)]) as steps:
        steps.to(*steps.state)
    return x * x > 0


def a_derivative_that_cancels_a_divisor(p, x, n):
    p.given("Suppose", equal(x, 0))
    p.falls("", lambda t: -((x * t + 1) ** 2) / x, 0, 1, strictly=True)
    return x > 0


def a_case_that_sympy_decides(p, x, n):
    return p.show("", compared("!=", 1 / n, 0), cases=[compared("!=", 1 / n, 0)])


def a_hypothesis_whose_error_is_caught(p, x, n):
    with suppress(Unproved):
        p.given("Hidden", x > 0, x > 0.5)
    return x > 0


def words_whose_error_is_caught(p, x, n):
    with suppress(Unproved):
        p.argue("Hidden", x > 0, x > 0.5)
    return x > 0


def a_step_whose_error_is_caught(p, x, n):
    with suppress(Unproved):
        p.show("False", x > 0)
    with suppress(Unproved), p.induct("False", every(0, 1, lambda k: x > k)):
        pass
    return x > 0


def a_part_left_open(p, x, n):
    p.kept = ExitStack()
    p.kept.enter_context(p.part("A case"))
    p.given("Hidden", x > 0)
    return x > 0


def blocks_closed_out_of_order(p, x, n):
    with ExitStack() as late, suppress(Unproved), p.each("", every(0, 0, lambda k: x > k)):
        late.enter_context(p.part("A case"))
        p.given("Hidden", x > 0)
    return x > 0


def a_symbol_forged_with_a_sign(p, x, n):
    return sympy.Symbol("x", positive=True) > 0


def a_real_number_taken_for_a_whole_one(p, x, n):
    p.given("Suppose", x > 0)
    return p.show("", p.let("m", x) >= 1)


@pytest.mark.parametrize(
    "prove",
    [
        a_root_squared_by_sympy,
        an_imaginary_number,
        a_sequence_that_looks_at_its_argument,
        an_invariant_that_cancels_at_the_start,
        a_derivative_that_cancels_a_divisor,
        a_case_that_sympy_decides,
        a_hypothesis_whose_error_is_caught,
        words_whose_error_is_caught,
        a_step_whose_error_is_caught,
        a_part_left_open,
        blocks_closed_out_of_order,
        a_symbol_forged_with_a_sign,
        a_real_number_taken_for_a_whole_one,
    ],
)
def test_a_false_statement_is_not_proved(prove):
    outcome = outcome_of(prove)
    assert outcome.status == "failed" or (outcome.status == "argued" and outcome.in_words)


@pytest.mark.parametrize(
    "claim",
    [
        lambda x, n: 1 / x**2 >= 0,
        lambda x, n: ln(x) + 1 > ln(x),
        lambda x, n: sqrt(x) ** 2 >= 0,
        lambda x, n: x**n + 1 > x**n,
        lambda x, n: every(1, n, lambda k: 1 / (k + x) ** 2 >= 0),
        lambda x, n: when(n > 0, 1 / x**2, 1) >= 0,
    ],
)
def test_a_conclusion_must_have_a_value_wherever_the_hypotheses_hold(claim):
    anywhere = outcome_of(lambda p, x, n: claim(x, n))
    assert anywhere.status == "argued" and "may have no value" in anywhere.in_words[0]
    assert outcome_of(lambda p, x, n: implies(x > 0, claim(x, n))).status == "proved"


@pytest.mark.parametrize(
    "claim", [lambda x: [], lambda x: x / x > 0, lambda x: implies([x > 1, x < 0], x > 5)]
)
def test_an_empty_conclusion_is_not_proved(claim):
    assert outcome_of(lambda p, x, n: claim(x)).status == "argued"


def test_two_variables_of_one_name_are_printed_apart():
    def prove(p, x, outer):
        return equal(total(1, 1, lambda n: outer * n), outer)

    assert outcome_of(prove).conclusion == "Σ[n′ = 1..1](n·n′) = n"
