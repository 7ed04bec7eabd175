import base64
import math
import re
from fractions import Fraction

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markets import GGTM_FLAGS, audited, liar_rounds, markets, switching_market, write_log
from support import INSTANCES, run

from certify.contextual import simulate as workflow
from certify.contextual.measures import last_episode
from certify.kernel.markets.scores import Ridge, Score
from certify.kernel.markets.values import ExactVector

OPTGTM_FLAGS = ("--horizon", 4, "--mechanism", "optgtm", "--radius", 1)
EXACT = mpmath.mp.clone()
EXACT.dps = 200


@pytest.fixture
def log(tmp_path):
    return lambda rounds: write_log(tmp_path / "log.csv", rounds)


def removals(certificate):
    return [(removal["arm"], int(removal["round"])) for removal in certificate["removed"]]


def breach(certificate):
    found = certificate["platform"].get("first_breach")
    assert certificate["platform"]["followed_rule"] == (found is None)
    return found and (int(found["round"]), found["kind"], found["arm"])


def encloses(span, value):
    low, high = (Fraction(span[end]) for end in ("at_least", "at_most"))
    return low <= Fraction(str(value)) <= high and high - low <= abs(high) / 10**10


def test_ggtm_reference(log):
    certificate = audited(log(liar_rounds()))
    assert (removals(certificate), breach(certificate)) == ([(2, 33)], None)
    assert encloses(certificate["removed"][0]["margin"], 24.75 - 2 * EXACT.sqrt(33 * EXACT.ln(100)))
    (survivor,) = certificate["survivors"]
    assert (survivor["arm"], survivor["pulls"]) == (1, "67")
    assert encloses(survivor["slack"], 2 * EXACT.sqrt(67 * EXACT.ln(100)))


def test_optgtm_reference(log):
    rounds = [((1, 0.5), 1, 0), ((1, 0.5), 1, -6), ((1, 0.5), 2, 0), ((None, 0.5), 2, 0)]
    certificate = audited(log(rounds), *OPTGTM_FLAGS)
    assert (removals(certificate), breach(certificate)) == ([(1, 2)], None)
    margin = 5 - EXACT.sqrt(0.5) - 2 * EXACT.sqrt(2 * EXACT.ln(4))
    assert encloses(certificate["removed"][0]["margin"], margin)


def test_a_trigger_counts_whether_or_not_the_platform_acts(log):
    certificate = audited(log(liar_rounds(removed_after=40)))
    assert (removals(certificate), breach(certificate)) == ([(2, 33)], (34, "kept", 2))
    assert certificate["removed"][0]["later_pulls"] == "7"


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (liar_rounds(removed_after=32), (33, "dropped", 2)),
        ([((1, 0), 1, 1), ((1, 0), None, 0)], (2, "idle", 1)),
        ([((1, 0), 1, 1), ((1, 0), 2, 0), ((1, 0), 2, 0)], (2, "passed_over", 1)),
        ([((9, 9), 2, 0), ((9, 9), 1, 0), ((9, 9), None, 0)], None),
        ([(("0.3", "3/10"), 2, 0), (("0.3", "3/10"), 1, 0)], None),
    ],
)
def test_the_first_breach(log, rounds, expected):
    assert breach(audited(log(rounds), *GGTM_FLAGS, "--tolerance", 0)) == expected


def test_the_tolerance_excuses_a_float_but_no_more(log):
    path = log([((0.1 + 0.2, 0.3), 2, 0)])
    assert breach(audited(path)) is None
    assert breach(audited(path, *GGTM_FLAGS, "--tolerance", "4e-17")) is None
    assert breach(audited(path, *GGTM_FLAGS, "--tolerance", "3.9e-17")) == (1, "passed_over", 1)


@pytest.mark.parametrize("digits", [12, 150])
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("acts", [False, True])
@pytest.mark.parametrize("mechanism", ["ggtm", "optgtm"])
def test_a_hair_from_the_trigger(log, digits, above, acts, mechanism):
    """v = 1 under GGTM, and L = −1 under OptGTM. The reward puts the excess next to W(1)."""
    claim, flags = (1, ("--theta", 1)) if mechanism == "ggtm" else (-1, ("--radius", 1))
    excess = int(2 * EXACT.sqrt(EXACT.ln(100)) * 10**digits) + above
    first = ((1,), 1, f"{claim * 10**digits - excess}e-{digits}")
    path = log([first, ((1,), None, 0) if acts else ((0,), 1, 0)])
    lenient = audited(path, "--horizon", 100, *flags)
    assert (removals(lenient), breach(lenient)) == ([(1, 1)] * above, None)
    strict = audited(path, "--horizon", 100, *flags, "--tolerance", 0)
    assert breach(strict) == (None if acts == above else (2, "idle" if acts else "kept", 1))


def test_a_removal_within_the_tolerance_is_for_good(tmp_path):
    """Seller 1 ends round 1 a hair from its trigger, is passed over, and then pulled again."""
    rows = ["1,1,1,-3.291932052279,1", "1,2,0,,0", "2,1,0,,1", "2,2,1,0,0", "3,1,1,1,1", "3,2,0,,0"]
    for count, expected in ((4, None), (6, (3, "kept", 1))):
        path = tmp_path / "hair.csv"
        path.write_text("\n".join(["round,arm,pulled,reward,x1", *rows[:count]]))
        assert breach(audited(path, "--horizon", 100, "--theta", 1)) == expected


def test_optgtm_index_ties_are_exact(log):
    """After one pull at x = ¾, arm 1's index at 5/4 is 0.6·r + 1: equal to arm 2's, 1.6."""
    for last, pulled, expected in [
        ("1.6", 1, None),
        ("1.6", 2, None),
        ("1.6" + "0" * 80 + "1", 1, (2, "passed_over", 2)),
        ("1.5" + "9" * 80, 2, (2, "passed_over", 1)),
    ]:
        path = log([((0.75, 0), 1, 1), ((1.25, last), pulled, 0)])
        assert breach(audited(path, *OPTGTM_FLAGS, "--tolerance", 0)) == expected


SMALL = st.fractions(-3, 3, max_denominator=4)


@given(SMALL, SMALL, SMALL, SMALL, st.sampled_from([1, 2]), st.sampled_from([1, 2]))
def test_comparing_indices_agrees_with_200_digits(a, b, u, v, own, other):
    def real(value):
        return EXACT.mpf(value.numerator) / value.denominator

    p, q = u * u * own, v * v * other
    lead = real(a) + EXACT.sqrt(real(p)) - real(b) - EXACT.sqrt(real(q))
    assert Score(a, p).beats(Score(b, q), Fraction(0)) == (lead > 1e-100)


def test_the_exact_estimate_stays_short_on_a_long_log():
    ridge, sizes = Ridge(2, Fraction(1)), []
    for n in range(1, 2001):
        ridge.learn(ExactVector([n * 7919 % 1000, n * n % 997], 1000), Fraction(n % 10, 10))
        sizes.append(ridge.bottom.bit_length() + ridge.moments.denominator.bit_length())
    assert max(sizes) < max(sizes[:200]) + 12


@given(
    market=markets(["ggtm", "optgtm"], ["truthful", "inflate", "under-trigger", "myopic", "fixed"])
)
@example(market=switching_market(0))
@example(market=switching_market(1, "growing"))
def test_the_audit_agrees_with_the_simulator(tmp_path_factory, market):
    path = tmp_path_factory.getbasetemp() / "simulated.csv"
    workflow.write_log(path, market, 0)
    rules, radius = [f"--theta={','.join(map(str, market.theta))}"], market.platform.radius
    if market.platform.learner == "optgtm":
        rules = [f"--radius={radius.base}", f"--radius-growth={radius.sigma}"]
    certificate = audited(path, "--horizon", market.horizon, *rules)
    simulated = {arm: t for arm, t in enumerate(last_episode(market, 0).removed, 1) if t}
    assert (dict(removals(certificate)), breach(certificate)) == (simulated, None)


@pytest.mark.parametrize(
    ("flags", "one_arm"),
    [
        (("--theta", 1, "--sigma", 1), 1 / 100),
        (("--theta", 1, "--sigma", 0.5), 100**-7),
        (("--theta", 1, "--sigma", 0), 0),
        (("--theta", 1, "--sigma", 2), 1),
        (("--radius", 3, "--sigma", 0.5), 100**-7 + math.sqrt(101) * math.exp(-8)),
        (("--radius", 3, "--sigma", 0.5, "--theta-norm", 2.5), 1),
        (("--radius", 1, "--sigma", 0), 0),
        (("--radius", 1, "--radius-growth", 0.5, "--sigma", 0.5), 100**-7 + 100**-2),
        (("--radius", 4, "--ridge", 4, "--sigma", 0.5), 100**-7 + math.sqrt(26) * math.exp(-8)),
        (("--radius", 0.5, "--sigma", 0), 1),
    ],
)
def test_the_chance_of_a_false_removal(log, flags, one_arm):
    chance = audited(log(liar_rounds()), "--horizon", 100, *flags)["false_removal"]
    for key, true in ("one_arm", one_arm), ("any_arm", min(1, 2 * one_arm)):
        assert true <= Fraction(chance[key]) <= 1.011 * true


def test_a_trace_stays_short_and_ends_at_the_last_pull(log):
    certificate = audited(log([((1,), 1, "0.999")] * 1001), "--horizon", 2000, "--theta", 1)
    points = certificate["traces"][0]["points"]
    assert 32 <= len(points) <= 64
    assert points[-1]["pulls"] == "1001"
    assert all(encloses(point, int(point["pulls"]) / 1000) for point in points)


def test_a_seller_who_was_kept_is_not_called_removed(tmp_path):
    names = "the_supplier_of_long_standing_north", "the_supplier_of_long_standing_south"
    path = write_log(tmp_path / "log.csv", liar_rounds(removed_after=40))
    path.write_text(
        re.sub(r"(?m)^(\d+),(\d)", lambda m: f"{m[1]},{names[int(m[2]) - 1]}", path.read_text())
    )
    printed = run("audit", path, *GGTM_FLAGS, "-o", tmp_path / "a.html").stdout
    assert printed.startswith(
        f"The platform broke its rule in round 34: it kept pulling seller {names[1]}"
    )
    assert f"Stop pulling seller {names[1]}" in printed and "was removed" not in printed
    page = (tmp_path / "a.html").read_text()
    drawn = base64.b64decode(re.search(r'<img src="[^,]*,([^"]*)', page)[1]).decode()
    assert "north<" in drawn and "south, must go in round 33" in drawn
    assert run("verify", tmp_path / "a.html", "--log", path).exit_code == 0


def test_the_shipped_log():
    flags = "--horizon", 200, "--theta", "0.8,0.6", "--sigma", 0.1
    result = run("audit", INSTANCES / "market-log.csv", *flags)
    assert result.exit_code == 0
    for words in "brazen must be removed in round", "followed its rule", "What a log cannot show":
        assert words in result.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "give --horizon"),
        (("--theta", 1), "--horizon: is missing"),
        (("--horizon", 100), "--mechanism: give ggtm"),
        (("--horizon", 100, "--mechanism", "optgtm"), "--radius: optgtm needs it"),
        (("--horizon", 99, "--theta", 1), "--horizon: is 99, but the log has more"),
        (("--horizon", 1, "--theta", 1), "--horizon: must be from 2"),
        (("--horizon", 100, "--theta", "1,2"), "--theta: needs one entry for each"),
        (("--horizon", 100, "--theta", "1,x"), "--theta: 'x' is not a number"),
        ((*GGTM_FLAGS, "--radius", 1), "--radius: is only for optgtm"),
        ((*GGTM_FLAGS, "--radius-growth", 1), "--radius-growth: is only for optgtm"),
        ((*OPTGTM_FLAGS, "--ridge", 0), "--ridge: must be above 0"),
        ((*GGTM_FLAGS, "--tolerance", -1), "--tolerance: must be 0 or more"),
    ],
)
def test_bad_flags(log, flags, message):
    result = run("audit", log(liar_rounds()), *flags)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_missing_folder_is_named_before_the_log_is_read(tmp_path):
    result = run("audit", tmp_path / "absent.csv", *GGTM_FLAGS, "-o", tmp_path / "no" / "a.json")
    assert (result.exit_code, "there is no folder" in result.stderr) == (2, True)


def test_the_certificate_never_replaces_the_log(log):
    path = log(liar_rounds())
    assert run("audit", path, *GGTM_FLAGS, "-o", path).exit_code == 2
    assert path.read_text().startswith("round,")
