"""The audit of logs that are short enough to follow on paper."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from by_hand import HAIR, ln, numbers, refused, sqrt

from certify.kernel.game.values import Span
from certify.kernel.interval import Interval, reals
from certify.kernel.markets.account import TriggerAccount, stated
from certify.kernel.markets.audit import replay, verify_audit
from certify.kernel.markets.chance import false_removal
from certify.kernel.markets.scores import KnownTheta, Ridge, Score, TooClose, is_above_zero
from certify.kernel.markets.values import (
    Breach,
    ExactVector,
    FalseRemoval,
    LoggedRound,
    LogSummary,
    MarketLog,
    PlatformRules,
)
from certify.model import limits
from certify.model.errors import FieldError, InputError, Undecided
from certify.model.numbers import as_integers

ZERO = Fraction(0)
GGTM = PlatformRules("ggtm", 100, ZERO, theta=numbers("1"))
OPTGTM = PlatformRules("optgtm", 100, ZERO, radius=Fraction(1))
LENIENT = replace(GGTM, tolerance=Fraction(1, 10))


def allowance(pulls):
    return 2 * sqrt(pulls * ln(100))


def report(text):
    return ExactVector(*as_integers(numbers(text)))


def log_of(*rounds):
    """Each round is (reports, arm pulled, reward). Commas part the reports of arms a, b and c."""
    made = [
        LoggedRound(
            {arm: report(x) for arm, x in zip("abc", reports.split(","), strict=False) if x},
            pulled,
            Fraction(reward),
        )
        for reports, pulled, reward in rounds
    ]
    return MarketLog("digest", lambda: made)


def encloses(span, value):
    return span.at_least <= value <= span.at_most <= span.at_least + abs(value) / 10**10


# Arm b claims 9 and pays 0 in round 1, and is pulled once more. Arm a does so in round 4.
LIARS = log_of(("1,9,0", "b", 0), ("1,9,0", "b", 0), ("1,,0", "a", 1), ("9,,0", "a", 0))


def test_every_section():
    audit = replay(LIARS, GGTM)
    assert audit.log == LogSummary("digest", rounds=4, rows=10, features=1)
    removed = [(r.arm, r.round, r.pulls, r.later_pulls) for r in audit.removed]
    assert removed == [("b", 1, 1, 1), ("a", 4, 2, 0)]
    assert encloses(audit.removed[1].margin, 9 - allowance(2))
    assert [(s.arm, s.pulls) for s in audit.survivors] == [("c", 0)]
    assert (audit.platform.followed_rule, audit.platform.first_breach) == (
        False,
        Breach(2, "kept", "b"),
    )
    traces = [[(p.round, p.pulls, p.at_least) for p in trace.points] for trace in audit.traces]
    assert traces == [[(3, 1, 0), (4, 2, 9)], [(1, 1, 9)], []]


def test_an_honest_log_and_an_empty_one():
    audit = replay(log_of(("1", "a", ".5")), GGTM)
    assert audit.platform.followed_rule and encloses(
        audit.survivors[0].slack, allowance(1) - Fraction(1, 2)
    )
    assert replay(log_of(), GGTM).log == LogSummary("digest", 0, 0, 0)


# Pulled in round 1 with the report 1, arm a ends exactly at its trigger if it pays this.
EDGE = 1 - allowance(1)
TENTH = Fraction(1, 10)


@pytest.mark.parametrize(
    ("rules", "reward", "may_stay", "may_go"),
    [
        (GGTM, EDGE + HAIR, True, False),
        (GGTM, EDGE - HAIR, False, True),
        (LENIENT, EDGE + TENTH + HAIR, True, False),
        (LENIENT, EDGE + TENTH - HAIR, True, True),
        (LENIENT, EDGE - TENTH + HAIR, True, True),
        (LENIENT, EDGE - TENTH - HAIR, False, True),
    ],
)
def test_what_the_platform_may_do_a_hair_from_the_trigger(rules, reward, may_stay, may_go):
    kept, gone = (replay(log_of(("1", "a", reward), ("0", arm, 0)), rules) for arm in ("a", None))
    assert (kept.platform.followed_rule, gone.platform.followed_rule) == (may_stay, may_go)
    assert bool(gone.removed) == (reward < EDGE)


def test_an_earlier_allowance_settles_no_close_call():
    """The second pull brings the excess a hair from W(2) − tolerance; W(1) lies far below."""
    for hair in -HAIR, HAIR:
        log = log_of(("1", "a", 0), ("0", "a", 1 - allowance(2) + TENTH + hair), ("0", None, 0))
        assert replay(log, LENIENT).platform.followed_rule == (hair < 0)


@pytest.mark.parametrize(
    ("rounds", "breach"),
    [
        ([("1,1", "b", 1), ("1,1", "a", 1)], None),
        ([("1,1", "a", 1), ("1,", "a", 1), ("1,", None, 0)], (2, "dropped", "b")),
        ([("1,1", None, 0)], (1, "idle", "a")),
        ([("1,1.1", "a", 1)], None),
        ([("1,1.101", "a", 1)], (1, "passed_over", "b")),
        ([("1,0", "a", 1), ("1,0", "b", 1)], (2, "passed_over", "a")),
        ([("1,0", "a", -9), ("1,0", "b", 0), ("1,0", "b", 0)], None),
        ([("1,0", "a", 1), ("1,0", None, 0), ("9,0", "a", 0), ("9,0", "a", 0)], (2, "idle", "a")),
        # Within the tolerance, arm a may stay or go, but not go and then return.
        ([("1,0", "a", EDGE + HAIR), ("0,1", "b", 1)], None),
        ([("1,0", "a", EDGE + HAIR), ("1,1", "b", 1), ("1,0", "a", 1)], None),
        ([("1,0", "a", EDGE + HAIR), ("1,0", "b", 1), ("1,0", "a", 1)], (3, "kept", "a")),
        ([("1,0", "a", EDGE + HAIR), ("1,0", "a", 9), ("1,0", "b", 1)], (3, "passed_over", "a")),
        ([("1,0", "a", EDGE + HAIR), ("9,0", "a", 0), ("1,0", "a", 1)], (3, "kept", "a")),
    ],
)
def test_the_first_breach(rounds, breach):
    found = replay(log_of(*rounds), LENIENT).platform.first_breach
    assert (found and (found.round, found.kind, found.arm)) == breach


@pytest.mark.parametrize(
    ("tolerance", "rewards"),
    [(4, [-3]), (4, [0, -3]), (10**50 + 9, [10**50])],
)
def test_a_wide_tolerance_frees_the_platform_from_the_first_pulls(tolerance, rewards):
    """W(1) is 4.3 and W(2) is 6.1, so the excess ends within the tolerance of its trigger."""
    log = log_of(*(("0", "a", reward) for reward in rewards), ("0", None, 0))
    assert replay(log, replace(GGTM, tolerance=Fraction(tolerance))).platform.followed_rule


def test_huge_rewards_that_cancel_hide_no_trigger():
    log = log_of(("0", "a", 10**50 + 1), ("0", "a", -(10**50) - 100))
    assert encloses(replay(log, GGTM).removed[0].margin, 99 - allowance(2))


def test_a_trigger_is_stated_as_it_first_fired():
    log = log_of(("1", "a", EDGE - TENTH / 2), ("9", "a", 0))
    (removal,) = replay(log, LENIENT).removed
    assert (removal.round, removal.later_pulls) == (1, 1)
    assert len(replay(log, LENIENT).traces[0].points) == 1


def test_optgtm_judges_by_the_lower_index_and_picks_by_the_upper():
    """Arm a's indices are ±1, and then −3/2 ± √½ at the report 1. Arm b's are ±1/2."""
    audit = replay(log_of(("1,.5", "a", -3), ("1,.5", "a", -9)), OPTGTM)
    assert encloses(
        audit.platform.first_breach.gap, Fraction(1, 2) - (-Fraction(3, 2) + sqrt(TENTH * 5))
    )
    excess = (-1 + 3) + (-Fraction(3, 2) - sqrt(Fraction(1, 2)) + 9)
    assert encloses(audit.removed[0].margin, excess - allowance(2))
    assert encloses(audit.traces[0].points[-1], excess)


def test_rules_that_do_not_fit_the_log(monkeypatch):
    assert replay(LIARS, replace(GGTM, horizon=4))
    for rules, key in (replace(GGTM, horizon=3), "horizon"), (replace(GGTM, theta=()), "theta"):
        with pytest.raises(FieldError, match=key):
            replay(LIARS, rules)
    wide = log_of(("1 0 0,0 1 0", "a", 0))
    monkeypatch.setattr(limits, "LOG_MATRIX_ENTRIES", 18)
    assert replay(wide, OPTGTM).log.features == 3
    monkeypatch.setattr(limits, "LOG_MATRIX_ENTRIES", 17)
    with pytest.raises(InputError, match="arms × features²"):
        replay(wide, OPTGTM)


def test_the_limit_on_precision(monkeypatch):
    log = log_of(("1", "a", EDGE - HAIR))
    monkeypatch.setattr(limits, "PRECISION_DIGITS", 80)
    assert replay(log, GGTM).removed
    monkeypatch.setattr(limits, "PRECISION_DIGITS", 79)
    with pytest.raises(Undecided):
        replay(log, GGTM)


def test_a_certificate_says_what_the_log_gives_and_a_refusal_says_where():
    true = replay(LIARS, GGTM)
    verify_audit(true, LIARS)
    verify_audit(replace(true, removed=None), LIARS)
    first, second = true.removed
    for forgery, place in [
        ({"log": replace(true.log, sha256="other")}, "log.sha256: is not this log's digest"),
        ({"rules": replace(GGTM, horizon=3)}, "rules.horizon"),
        ({"removed": (first, replace(second, round=3))}, "removed[1].round:"),
        ({"removed": (first, second, second)}, "removed:"),
        ({"platform": replace(true.platform, first_breach=None)}, "platform.first_breach:"),
        ({"false_removal": FalseRemoval(ZERO, ZERO)}, "false_removal:"),
    ]:
        with refused(place):
            verify_audit(replace(true, **forgery), LIARS)


def test_a_stated_span_has_twelve_digits_rounded_outward():
    third = Interval(Decimal(1) / 3, Decimal(2) / 3, reals(40))
    assert stated(third) == Span(*numbers(".333333333333 .666666666667"))


def test_a_close_call_asks_for_more_digits():
    account = TriggerAccount(KnownTheta(numbers("1")), GGTM, reals(40))
    with pytest.raises(TooClose):
        account.pull(1, report("1"), EDGE)
    with pytest.raises(TooClose):
        is_above_zero(Interval(Decimal(0), Decimal(1), reals(40)))
    for low in -1, 0:
        assert not is_above_zero(Interval(Decimal(low), Decimal(0), reals(40)))


@pytest.mark.parametrize(
    ("pulls", "traced"),
    [
        (63, [*range(1, 64)]),
        (64, [*range(2, 65, 2)]),
        (67, [*range(2, 67, 2), 67]),
        (133, [*range(4, 133, 4), 133]),
    ],
)
def test_a_trace_keeps_evenly_spaced_pulls_and_the_last(pulls, traced):
    account = TriggerAccount(KnownTheta(numbers("1")), GGTM, reals(40))
    for pull in range(pulls):
        account.pull(1000 + 2 * pull, report("1"), Fraction(1))
    assert [point.pulls for point in account.points()] == traced


def test_ggtms_score():
    assert KnownTheta(numbers("1/2 1/3")).score(report("1/5 2/5")) == (Fraction(7, 30), 0)


def test_optgtms_score_is_the_ridge_estimate_by_cramers_rule():
    ridge, (p, q) = Ridge(2, Fraction(3, 2)), numbers("2/3 -1/5")
    a, b, d, u, v = 1, 0, 1, 0, 0  # V = [[a, b], [b, d]], and Σxr = (u, v)
    for text in "1/2 1/3 3/4", "2 -1/7 1/6", "1/2 1/2 -5":
        x, y, reward = numbers(text)
        ridge.learn(ExactVector(*as_integers([x, y])), reward)
        a, b, d, u, v = a + x * x, b + x * y, d + y * y, u + x * reward, v + y * reward
        s, t = ((d * p - b * q) / (a * d - b * b), (a * q - b * p) / (a * d - b * b))
        assert ridge.score(report("2/3 -1/5")) == (s * u + t * v, (s * p + t * q) * 9 / 4)


@pytest.mark.parametrize(("x", "reward"), [(2**14, 1), (0, Fraction(1, 2**29))])
def test_the_limit_on_the_estimates_length(monkeypatch, x, reward):
    """Nine digits are 30 bits."""
    monkeypatch.setattr(limits, "LOG_INVERSE_DIGITS", 9)
    Ridge(1, Fraction(1)).learn(ExactVector([x * 3 // 2], 1), Fraction(reward))
    with pytest.raises(Undecided, match="exact estimate"):
        Ridge(1, Fraction(1)).learn(ExactVector([2 * x], 1), Fraction(reward, 2))


@pytest.mark.parametrize(
    ("own", "other"), [("1/3", "1/3"), ("1/3", "1/2"), ("2/3", "0"), ("0", "3")]
)
def test_an_upper_index_beats_another_only_past_the_tolerance(own, other):
    own, other = Fraction(own), Fraction(other)
    rival, tie = Score(Fraction(1, 7), other**2), Fraction(1, 7) + other - own + TENTH
    for lead in -9, -HAIR, 0, HAIR, 9:
        assert Score(tie + lead, own**2).beats(rival, TENTH) == (lead > 0)


def test_the_least_lead_of_a_width_counts():
    assert Score(ZERO, 1).beats(Score(ZERO, 0), ZERO)


def test_like_rewards_do_not_lengthen_the_estimate():
    ridge = Ridge(1, Fraction(1))
    for _ in range(3):
        ridge.learn(report("1"), Fraction(1, 3))
    assert ridge.moments.denominator == 3


GROWING = replace(OPTGTM, radius_growth=Fraction(1, 2), ridge=Fraction(9, 4))


def grown(pulls):
    return 1 + sqrt(4 * ln(100) + 2 * ln(1 + Fraction(pulls * 2, 9))) / 2


def test_a_growing_radius_and_a_ridge_by_hand():
    """After one pull at (1, 0) that paid 0, V is diag(13/4, 9/4) and the estimate is 0."""
    audit = replay(log_of(("1 0", "a", 0), ("1 0", "a", -20)), GROWING)
    widths = grown(0) * Fraction(2, 3) + grown(1) * sqrt(Fraction(4, 13))
    assert encloses(audit.removed[0].margin, 20 - widths - allowance(2))
    constant = replay(log_of(("1 0", "a", -20)), replace(GROWING, radius_growth=None))
    assert encloses(constant.removed[0].margin, 20 - Fraction(2, 3) - allowance(1))


@pytest.mark.parametrize("tolerance", [ZERO, TENTH])
@pytest.mark.parametrize("hair", [-HAIR, HAIR])
def test_indices_of_two_radii_a_hair_apart(hair, tolerance):
    """Arm a's estimate is (4/13, 0) after its pull."""
    index = Fraction(4, 13) + grown(1) * sqrt(Fraction(4, 13))
    x = (index - tolerance) / grown(0) * Fraction(3, 2) + hair
    log = log_of(("1 0,0 0", "a", 1), (f"1 0,{x} 0", "b", 0))
    assert replay(log, replace(GROWING, tolerance=tolerance)).platform.followed_rule == (hair > 0)


@pytest.mark.parametrize(("first", "second"), [(1, 1), (1, 1 + HAIR), (1 + HAIR, 1)])
def test_equal_widths_under_a_growing_radius_tie_exactly(first, second):
    rounds = ("1 0,0 1", "a", first), ("0 0,0 1", "b", second), ("1 0,0 1", "a", 0)
    assert replay(log_of(*rounds), GROWING).platform.followed_rule == (first >= second)


def optimistic(radius, sigma, theta_norm="1"):
    radius, sigma, theta_norm = numbers(f"{radius} {sigma} {theta_norm}")
    return replace(OPTGTM, radius=radius, sigma=sigma, theta_norm=theta_norm)


@pytest.mark.parametrize(
    ("rules", "one_arm", "any_arm"),
    [
        (replace(GGTM, sigma=ZERO), "0", "0"),
        (replace(GGTM, sigma=Fraction(1)), ".0101", ".0301"),  # just above 1/T
        (replace(GGTM, sigma=Fraction(2)), "1", "1"),
        (replace(GGTM, sigma=TENTH), "1.14e-50", "3.42e-50"),  # never below e⁻¹¹⁵
        (optimistic(3, 0.5), ".0172", ".0514"),  # 100⁻⁷ + (1 + 100/2)·e⁻⁸
        (optimistic(1, 0), "0", "0"),
        (optimistic(1, 0.5), "1", "1"),
        (optimistic(1, "1e-60"), "1", "1"),  # rounding must not leave the radius room to spare
        (optimistic(0.5, 0), "1", "1"),
        (replace(optimistic(1, 0.5), radius_growth=Fraction(1, 2)), ".000101", ".000301"),  # T⁻²
        (replace(optimistic(1, 0.5), radius_growth=Fraction(2, 5)), ".0114", ".0341"),
        (replace(optimistic(5, 0.5, 1.5), ridge=Fraction(4)), ".00453", ".0136"),  # 13.5·e⁻⁸
        (replace(optimistic(2.9, 0, 1.5), ridge=Fraction(4)), "1", "1"),
    ],
)
def test_the_chance_of_a_false_removal_is_rounded_up_to_three_digits(rules, one_arm, any_arm):
    assert false_removal(rules, arms=3, features=2) == FalseRemoval(
        *numbers(f"{one_arm} {any_arm}")
    )


def test_no_chance_is_stated_without_a_sigma():
    assert false_removal(GGTM, 3, 2) is None
