"""What every claim goes through: the list of sections, the budget, the wording and the signs."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import pytest
from by_hand import (
    TOY,
    TOY_SSE,
    game_of,
    instance_with,
    ln,
    numbers,
    ranged,
    refused,
    stored,
    weighted,
)
from security_games import coverage_instance

from certify.kernel import verify
from certify.kernel.budget import require_affordable
from certify.kernel.exp3.settings import Exp3
from certify.kernel.interval import Interval, is_positive, reals
from certify.kernel.require import (
    conditions,
    needed,
    require_equal,
    require_mixture,
    shown,
    weights_by_action,
)
from certify.kernel.ucb.setbacks import Survival
from certify.kernel.ucb.settings import Ucb
from certify.kernel.ucb.values import Attack, LockIn, Switch
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.box import Box
from certify.model.errors import Undecided
from certify.model.instance import Instance, Settings


def test_each_section_is_checked_and_no_other_is_let_through():
    @dataclass(frozen=True)
    class Extended(Certificate):
        safe: bool = True

    instance = instance_with()
    (sentence,) = verify(Certificate("sse", instance, TOY_SSE))
    assert sentence.startswith("sse: V = 10/11")
    toy = stored("toy")
    stated = {key for key, value in vars(toy).items() if value is not None} - {"kind", "instance"}
    assert {sentence.split(":")[0] for sentence in verify(toy)} == stated
    for forgery, cause in [
        (Certificate("check", instance), "claims nothing"),
        (Extended("check", instance, TOY_SSE), "nothing checks"),
        (replace(toy, kind="sse"), "claims only V"),
    ]:
        with refused(cause):
            verify(forgery)


class Simulated(Settings):
    kind = "thompson"


@pytest.mark.parametrize("follower", [None, Simulated()])
def test_a_follower_without_checks_leaves_only_the_claims_about_the_game(follower):
    true = Certificate("check", Instance(TOY, horizon=9, follower=follower), TOY_SSE)
    assert len(verify(true)) == 1
    with refused("nothing checks"):
        verify(replace(true, verdict="undecided"))


def test_with_ranges_only_the_checks_that_cover_a_box_are_used():
    boxed = replace(instance_with(), box=Box(TOY, TOY))
    with refused("nothing checks"):
        verify(replace(ranged(boxed, "0 1", "0 1", obstacles=()), sse_range=None))
    drawn = replace(boxed, follower=Exp3(gamma=Fraction(1, 10), range=numbers("0 1")))
    with refused("bounds: "):
        verify(Certificate("check", drawn, bounds=stored("toy").bounds))


def test_in_coverage_form_no_check_takes_the_rows_for_actions():
    instance = coverage_instance(1, [[1, -1, -1, 1]] * 2, horizon=9, ucb={"c": 1})
    with refused("nothing checks"):
        verify(Certificate("check", instance, margin=Fraction(1)))


def test_the_budget_comes_before_any_check(monkeypatch):
    monkeypatch.setattr(limits, "CHECKING_WORK", 0)
    with pytest.raises(Undecided):
        verify(Certificate("sse", instance_with(), replace(TOY_SSE, response=9)))


def assert_work(monkeypatch, certificate, work):
    """`work` is steps × bits²; the budget counts in thousands of digits, of 3,322 bits each."""
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(work, 3_322**2))
    require_affordable(certificate)
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(work - 1, 3_322**2))
    with pytest.raises(Undecided, match="too long"):
        require_affordable(certificate)


def flat(m, n, payoff="1"):
    rows = ",".join([f"{payoff} " * n] * m)
    return game_of(rows, rows)


def bare(game):
    """Its instance has no number of more than one bit but the game's."""
    return Certificate(
        "check",
        replace(instance_with(game), horizon=None, follower=Ucb((Fraction(1), Fraction(1)))),
    )


@pytest.mark.parametrize(("m", "n"), [(2, 3), (20, 5), (11, 9)])
def test_the_steps_that_a_game_takes(monkeypatch, m, n):
    steps = 2 * (m * n // 100) + m + n + 5 * n + 5 * n * min(m, 10)
    assert_work(monkeypatch, bare(flat(m, n)), steps)


def test_ranges_take_ten_times_the_steps_of_a_game(monkeypatch):
    game = flat(2, 3)
    assert_work(monkeypatch, Certificate("sse", Instance(game, box=Box(game, game))), 10 * (2 + 3))


@pytest.mark.parametrize(("per_share", "shares"), [(7, 1), (6, 2), (2, 4)])
def test_a_larger_game_has_a_larger_budget(monkeypatch, per_share, shares):
    monkeypatch.setattr(limits, "PAYOFFS_PER_SHARE", per_share)
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(50, shares * 3_322**2))
    require_affordable(bare(flat(2, 3)))
    monkeypatch.setattr(limits, "CHECKING_WORK", Fraction(49, shares * 3_322**2))
    with pytest.raises(Undecided):
        require_affordable(bare(flat(2, 3)))


@pytest.mark.parametrize("row", ["-255 1", "255 1", "1/255 0"])
def test_the_longest_payoff_enters_every_step(monkeypatch, row):
    assert_work(monkeypatch, bare(game_of(row, "1 1")), (3 + 10 + 10) * 8**2)


def test_the_longest_bound_enters_the_steps_of_each_cell(monkeypatch):
    """With one row and two actions, a cell is 10 steps."""
    empty = bare(flat(1, 2))
    bounds = stored("toy").bounds
    cells = (replace(bounds.ceiling_witness.cells[0], start=0, rate=0, multipliers=()),) * 4
    witness = replace(bounds.ceiling_witness, cells=cells)
    bounds = replace(bounds, floor=Fraction(2**999), ceiling_witness=witness)
    bounds = replace(bounds, follower_under_commitment=Fraction(2**9999))
    assert_work(monkeypatch, replace(empty, bounds=bounds), 13 + 10 * (1 + 4) * 1000**2)


@pytest.mark.parametrize(
    ("sections", "steps", "bits"),
    [
        ({"sse": replace(TOY_SSE, value=Fraction(1, 255))}, 3, 8),
        ({"sse": replace(TOY_SSE, mix=numbers("1/15 1/17"))}, 3, 8),
        ({"attack": Attack(0, numbers("255"), numbers("0"), 0)}, 10, 8),
        ({"attack": Attack(0, (), (), 3)}, 10, 2),
        ({"obstacles": ()}, 3, 1),
    ],
)
def test_a_long_number_enters_its_own_sections_steps(monkeypatch, sections, steps, bits):
    """Weights are summed, so they count over their common denominator."""
    certificate = replace(bare(flat(1, 2)), **sections)
    assert_work(monkeypatch, certificate, 23 - steps + steps * bits**2)


def test_numbers_that_are_never_summed_count_one_by_one(monkeypatch):
    box = LockIn(0, (), switch=Switch((), numbers("1/15 1/17"), ()))
    assert_work(monkeypatch, replace(bare(flat(1, 2)), survives=Survival(1, box, 1)), 13 + 10 * 25)


def test_the_plain_refusals():
    require_equal(1, 1, "claim")
    require_mixture(numbers("0 1"), 2, "claim")
    assert needed(0, "claim") == 0
    assert weights_by_action(weighted("0:0 1:3"), 2, "claim") == {0: 0, 1: 3}
    for check, *arguments, cause in [
        (require_equal, 1, 2, "is not what"),
        (require_mixture, numbers("0 1"), 3, "is not a mixture"),
        (needed, None, "is missing"),
        (weights_by_action, weighted("-1:1"), 2, "names an action that does not exist"),
        (weights_by_action, weighted("2:1"), 2, "names an action that does not exist"),
        (weights_by_action, weighted("1:1 1:1"), 2, "names an action twice"),
        (weights_by_action, weighted("1:-1/9"), 2, "has a negative multiplier"),
    ]:
        with refused(f"claim: {cause}"):
            check(*arguments, "claim")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(1, 999_999), "1/999999"),
        (Fraction(1, 10**6), "about 0.000001"),
        (Fraction(10**7, 3 * 10**7 + 1), "about 0.333333322222"),
        (Fraction(10**7, 3 * 10**7 - 1), "about 0.333333344444"),
        (10**20 - 1, "9" * 20),
        (-(10**20), "about -1e+20"),
    ],
)
def test_a_rounded_number_is_marked(value, text):
    assert shown(value) == text


def test_each_condition_is_named_and_no_other():
    assert conditions(instance_with(sigma="0")) == ""
    assert conditions(instance_with(c_squared="1 2")) == ", for every c in the range"
    assert conditions(instance_with(sigma="1")) == ", with probability at least 19/20"
    assert conditions(replace(instance_with(), box=Box(TOY, TOY))).endswith("game of the ranges")
    library = replace(instance_with(), follower=replace(instance_with().follower, library="river"))
    assert conditions(library).endswith("ties go to the lowest")


def between(low, high):
    return Interval(Decimal(low), Decimal(high), reals(5))


@pytest.mark.parametrize("ends", [(0, 1), (-1, 0), (0, 0)])
def test_a_divisor_that_touches_zero_is_refused(ends):
    with pytest.raises(ZeroDivisionError, match="holds 0"):
        between(1, 1) / between(*ends)


def test_the_root_of_an_interval_that_starts_at_zero():
    assert reals(5).sqrt(between(0, 4)).high >= 2


def test_an_interval_that_only_starts_at_zero_has_no_sign():
    with pytest.raises(Undecided):
        is_positive(lambda real: between(0, 1))
    assert not is_positive(lambda real: between(-1, 0))


@pytest.mark.parametrize("value", [2, 3, 5, 7, Fraction(1, 3), Fraction(30_001, 30_000)])
def test_a_logarithm_is_enclosed(value):
    log = reals(4).ln(value)
    assert log.lower < ln(value) < log.upper
