import json
import math
import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import market_of, played, under
from support import INSTANCES, run

from certify.contextual import section6
from certify.contextual.compiled import best_report
from certify.contextual.market_file import is_market, read_market
from certify.contextual.measures import estimate
from certify.contextual.simulate import simulate_market

MARKET = """\
kind: market
horizon: 100
theta: [1]
learner: ggtm
sellers:
  - {features: [0.75]}
  - {name: liar, features: [0.25], strategy: inflate, by: 0.75}
"""


@pytest.fixture
def market_file(tmp_path):
    (tmp_path / "market.yaml").write_text(MARKET)
    return tmp_path / "market.yaml"


def test_simulate_reports_regret_pulls_manipulation_removals_and_gains(market_file):
    data = json.loads(run("simulate", market_file, "--json").stdout)
    assert (data["regret"]["mean"], data["regret_if_truthful"]["mean"]) == (16.5, 0)
    assert len(data["runs"]) == 10
    assert data["runs"][0] == {
        "seed": 0,
        "regret": 16.5,
        "pulls": [67, 33],
        "manipulation": [0, 24.75],
        "removal_rounds": [None, 33],
    }
    assert [seller["gain"]["mean"] for seller in data["sellers"]] == [0, 33]
    assert data["sellers"][1]["deviations"]["myopic"]["mean"] == 33
    greedy = json.loads(run("simulate", market_file, "--learner", "greedy", "--json").stdout)
    assert greedy["regret"]["mean"] == 50


@pytest.mark.parametrize(
    ("learner", "keys"), [("ggtm", ""), ("optgtm", ""), ("optgtm", "radius: growing\nnoise: 0.3")]
)
def test_the_log_passes_the_audit_that_simulate_suggests(market_file, tmp_path, learner, keys):
    market_file.write_text(market_file.read_text() + keys)
    result = run("simulate", market_file, "--learner", learner, "--log", tmp_path / "a log.csv")
    audit = run(*shlex.split(result.stdout.splitlines()[-1])[1:])
    assert "followed its rule" in audit.stdout
    assert ("liar must be removed in round 33" in audit.stdout) == (learner == "ggtm")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("horizon: 100", "horizon: 1e12", ":2: horizon: is past the limit"),
        ("theta: [1]", "theta: [0]", ":3: theta: needs"),
        ("learner: ggtm", "learner: gtm", "did you mean `ggtm`"),
        ("learner: ggtm", "", "`learner` is missing"),
        ("[0.75]", "[0.75, 1]", ":6: sellers.features: needs as many entries as theta"),
        ("[0.75]", "[1e999]", ":6: sellers.features: must be from"),
        ("[0.75]", "[0.75], by: 1", ":6: sellers.by: is only for `strategy: inflate`"),
        ("[0.75]", "[0.75], name: liar", ":7: sellers: two sellers are called 'liar'"),
        ("[0.75]", "[2], strategy: gradient", "from -1 to 1"),
        ("[0.75]", "[0.75], in_stock: 2", "must be from 0 to 1"),
        ("kind: market", "noise: bernoulli\nusers: signed", ":1: noise: 0/1 rewards need"),
        ("kind: market", "radius: wide", "use one of: growing"),
    ],
)
def test_a_bad_market_names_its_line(market_file, old, new, message):
    market_file.write_text(MARKET.replace(old, new))
    result = run("simulate", market_file)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_markets_are_told_from_games():
    for path in INSTANCES.glob("*.yaml"):
        assert is_market(path) == path.name.startswith("market-")
        assert not is_market(path) or read_market(path).sellers


@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([0.0, 0.3, 3.0]), st.booleans())
def test_no_report_beats_the_myopic_one(seed, d, rho, fresh):
    random = np.random.default_rng(seed)
    past = random.normal(size=(3, d))
    inverse, theta = np.linalg.inv(np.eye(d) + past.T @ past), random.normal(size=d) * (not fresh)
    x, rivals = np.empty(d), random.normal(size=(2000, d))
    best_report(theta, inverse, rho, 1.0, x)
    tried = np.vstack([x, rivals / np.linalg.norm(rivals, axis=1, keepdims=True)])
    index = tried @ theta + rho * np.sqrt(np.einsum("ij,jk,ik->i", tried, inverse, tried))
    assert np.linalg.norm(x) == pytest.approx(1)
    assert index[0] >= index.max() - 1e-9


@pytest.mark.parametrize("learner", ["greedy", "linucb"])
def test_myopic_sellers_make_an_unaware_learner_uniform(learner):
    """Proposition 3.3's profile."""
    sellers = [{"features": [y, y], "strategy": "myopic"} for y in (0.7, 0.1)]
    market = market_of(sellers, learner, 500, (0.8, 0.6), noise=0.1)
    assert np.array_equal(played(market)[2].pulled, played(under(market, "uniform"))[2].pulled)


def test_a_seller_under_the_trigger_spends_its_allowance():
    sellers = [{"features": [0.5]}, {"features": [0.4], "strategy": "under-trigger", "by": 0.2}]
    world, _, episode = played(market_of(sellers, horizon=5000))
    own = episode.pulled == 1
    spent = (episode.reports[own, 1, 0] - world.means[own, 1]).sum()
    assert 0.99 < spent / (2 * math.sqrt(own.sum() * math.log(5000))) < 1


def test_example_1_costs_an_eighth_and_is_never_caught():
    market = read_market(INSTANCES / "market-example1.yaml")
    world, _, episode = played(market)
    assert episode.pulls.tolist() == [market.horizon, 0]
    assert episode.regrets(world).mean() == pytest.approx(1 / 8, abs=0.002)


def test_results_do_not_depend_on_the_workers():
    market = read_market(INSTANCES / "market-switch.yaml")
    alone, together = (simulate_market(market, seeds=2, workers=n) for n in (1, 2))
    assert alone == together
    assert [seller.removals for seller in alone.sellers] == [0, 2]


# An independent implementation's regret in epochs 0 and 20, and its standard error over 10 runs.
REFERENCE = {"linucb": [(304, 5), (484, 13)], "optgtm": [(226, 6), (229, 8)]}


@pytest.mark.parametrize("learner", REFERENCE)
def test_section_6_agrees_with_the_reference(learner):
    market = section6.section6_market("paper", learner, 10_000, 20)
    runs = [section6.run_history(market, seed) for seed in range(2)]
    for epoch, (mean, error) in zip((0, -1), REFERENCE[learner], strict=True):
        spread = error * math.sqrt(10 / len(runs) + 1)
        assert section6.regrets(runs, epoch).mean() == pytest.approx(mean, abs=3 * spread)
    assert not any(run.removals.any() for run in runs)


def test_a_claim_needs_its_whole_interval():
    assert estimate([1, 2, 3]).high == pytest.approx(2 + 4.3027 / math.sqrt(3), abs=1e-4)
    up, unsure = np.array([5.0, 6, 7]), np.array([1.0, 2, 3])
    assert [section6.standing(d) for d in (up, unsure, -up)] == ["holds", "open", "fails"]
    assert [section6.standing(up, d) for d in (unsure, -up)] == ["open", "fails"]
    assert section6.standing(up[:1]) == "open"


def test_reproduce_prints_and_draws(tmp_path):
    small = "--runs", 2, "--epochs", 0, "--horizon", 200
    page = tmp_path / "section6.html"
    data = json.loads(run("reproduce", "contextual", *small, "--json", "-o", page).stdout)
    assert [len(setting["linucb"]["epochs"]) for setting in data["settings"]] == [1, 1, 1]
    removals = {m["learner"]: m["sellers"][1]["removals"] for m in data["trigger_market"]}
    assert removals == {"linucb": 0, "optgtm": 2, "greedy": 0, "ggtm": 2}
    assert page.read_text().count("<img") == 9
    text = run("reproduce", "contextual", "--runs", 1, "--epochs", 1, "--horizon", 200).stdout
    assert "Not in the paper's market, where OptGTM's trigger never fired" in text
