"""`certify defend`, as the owner of a learner uses it."""

import json
import re
import shlex
from fractions import Fraction

import pytest
from support import INSTANCES, TOY_GAME, run

import certify
from certify.defences import Guard, SwapHedge
from certify.followers.choice import Choice
from certify.jobs.defend import price
from certify.jobs.defend.recipe import instance_line, python_line
from certify.jobs.instance.reader import read_instance

BROKER = INSTANCES / "broker.yaml"
TOY = TOY_GAME | {"horizon": 20_000}
EXP3 = {"kind": "exp3", "gamma": 0.5}
PAST = {"counts": [50, 50], "means": [0.9, 0.1]}


@pytest.fixture(autouse=True)
def nothing_simulated(monkeypatch):
    monkeypatch.setattr(price, "_WORK", 0)


@pytest.fixture
def simulated(monkeypatch):
    monkeypatch.setattr(price, "_WORK", 200_000)


@pytest.fixture(scope="module")
def broker():
    return certify.defend(BROKER)


def flat(result):
    return " ".join(str(result).split())


def rows(found):
    return [(option.role, option.follower["kind"]) for option in found.options]


def saved(folder, **keys):
    (path := folder / "my game.json").write_text(json.dumps(TOY | keys))
    return path


def test_the_broker_has_a_row_for_each_option_and_each_verifies(broker):
    assert rows(broker) == [
        ("current", "ucb"),
        ("retuned", "ucb"),
        *(("replacement", kind) for kind in ("exp3", "epsilon-greedy", "swap-hedge")),
        ("guarded", "guard"),
    ]
    for option in broker.data["options"]:
        certificate = option["certificate"]
        bounds, value = certificate["bounds"], Fraction(certificate["sse"]["value"])
        assert any(line.startswith("bounds") for line in certify.verify(certificate))
        assert Fraction(option["gain_at_most"]) == Fraction(bounds["ceiling"]) / 50_000 - value
        least = Fraction(option["follower_at_least"])
        assert least == Fraction(bounds["follower_at_least"]) / 50_000
        assert least < 0.7 < option["fair_reward"]["mean"] < 0.9
    best = max(broker.data["options"], key=lambda option: Fraction(option["follower_at_least"]))
    assert broker.data["recommended"] == best and Fraction(best["follower_at_least"]) > 0.68
    assert broker.options[1].follower["library"] == "river"


def test_it_opens_in_the_owners_words_and_rounds_the_safe_way(broker):
    opening = flat(broker).partition("The options")[0]
    figures = re.search(
        r"Replace your learner with .*?: on average, you earn at least (\S+) on-time orders per "
        r"round and the broker gains at most (\S+) over honest play\. Can I be exploited\? Yes",
        opening,
    )
    least, gain = map(Fraction, figures.groups())
    assert 0 <= broker.recommended.follower_at_least - least < 0.001
    assert 0 <= gain - broker.recommended.gain_at_most < 0.001
    assert "the broker plays fair in every round" in opening
    assert not re.search(r"\b(V|[Ff]loor|[Cc]eiling|leader|regret)\b", opening)


def test_pasting_the_printed_line_gives_the_recommended_certificate(broker, tmp_path):
    (line,) = re.findall(r"^ +(follower: .*)$", str(broker), re.MULTILINE)
    (path := tmp_path / "b.yaml").write_text(re.sub(r"(?m)^ucb: .*", line, BROKER.read_text()))
    assert json.loads(run("check", path, "--json").stdout) == broker.recommended.certificate.data


@pytest.mark.parametrize(
    "own",
    [
        "ucb: {c: sqrt(1/3)}",
        "follower: {kind: window, c: 0.3, window: 50}",
        "follower: {kind: guard, trip_at: 1, learner: {kind: softmax}}",
    ],
)
def test_every_rows_lines_give_its_certificate_and_its_learner(own, tmp_path):
    game = "leader_payoffs: [[0, 0], [1, 0]]\nfollower_payoffs: [[4/3, 0], [0.45, 0.55]]\n"
    game, history = game + "horizon: 5000\n", f"history: {json.dumps(PAST)}\n"
    (path := tmp_path / "game.yaml").write_text(game + history + own)
    found = certify.defend(path)
    for option, row in zip(found.options, found._value.advice.options, strict=True):
        keeps = row.instance.history is not None
        assert option.role == "retuned" or keeps == (option.role != "replacement")
        path.write_text(game + history * keeps + instance_line(row.instance))
        assert certify.check(path).data == option.certificate.data
        pasted = read_instance(path)
        assert Choice.of(pasted.learner).setup(pasted)  # all that `simulate` needs is there
        if option.follower["kind"] in ("guard", "swap-hedge"):
            names = {"Guard": Guard, "SwapHedge": SwapHedge, "learner": SwapHedge(2, 10)}
            running = eval(python_line(row.instance), names)
            assert certify.check(path, follower=running.follower).data == option.certificate.data


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--max-gain", "0.02", "--max-loss", "0.02"], 0, "Replace your learner"),
        (["--max-loss", "0.0001"], 3, "No option is proved to meet your limits"),
        (["--max-gain", "0.02", "--max-loss", "-1"], 1, "Every option is proved to fail"),
        (["--max-loss", "-1", "--follower", "softmax"], 3, "No option is proved to meet"),
    ],
)
def test_the_gates_set_the_exit_code(tmp_path, flags, code, words):
    result = run("defend", saved(tmp_path, follower=EXP3), *flags, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == code and (found["recommended"] is None) == bool(code)
    assert words in found["summary"].replace("Retune", "Replace")


def test_a_best_guarantee_that_can_be_exploited_comes_with_the_gate_that_overrules_it():
    found = certify.defend(INSTANCES / "lure.yaml")
    assert found.recommended.certificate.bounds.verdict == "exploitable"
    (command,) = re.findall(r"^ +certify (defend .*)$", str(found), re.MULTILINE)
    strict = json.loads(run(*shlex.split(command), "--json").stdout)["recommended"]
    assert Fraction(strict["gain_at_most"]) < 0.01
    assert Fraction(strict["follower_at_least"]) < found.recommended.follower_at_least


def test_a_learner_that_is_already_best_is_kept(broker):
    found = certify.defend(BROKER, follower=broker.recommended.follower)
    assert found.recommended is found.options[0]
    assert "Keep your learner, which is already the best" in flat(found)
    assert "follower:" not in flat(found) and found.options[1].follower != found.options[0].follower


def test_a_short_horizon_is_called_too_short_unless_a_gate_is_met():
    found = certify.defend(BROKER, horizon=30)
    assert found.recommended is None and "30 rounds is too short for any proof" in flat(found)
    assert certify.defend(BROKER, horizon=30, max_gain=0).recommended.gain_at_most <= 0


def test_with_ranges_each_figure_holds_in_the_corner_games():
    found = certify.defend(TOY, follower=EXP3, uncertainty={"follower": 0.02})
    assert "in every game of your ranges" in flat(found) and len(found.options) == 6
    for option in found.options:
        assert "at_least" in option.certificate.data["sse"] and certify.verify(option.certificate)
    for shift in (Fraction(1, 50), Fraction(-1, 50)):
        rewards = [[1, 0], [Fraction("0.45") - shift, Fraction("0.55") + shift]]
        corner = TOY | {"follower_payoffs": rewards}
        exact = certify.check(corner, follower=found.recommended.follower)
        assert exact.gain[1] <= found.recommended.gain_at_most
        assert exact.bounds.follower_at_least / 20_000 >= found.recommended.follower_at_least


def test_a_learner_without_a_proof_is_simulated_and_can_be_guarded(simulated):
    found = certify.defend(TOY, follower={"kind": "beta-thompson", "alpha": 3})
    (own,) = found.data["unproved"]
    assert own["role"] == "current" and own["fair_reward"]["mean"] > 0.99
    assert found.options[-1].follower["learner"] == own["follower"]
    assert own["follower"]["alpha"] == "3"
    assert "Undecided, which does not mean safe: certify has no proof" in flat(found)


def test_a_trained_exp3_is_proved_only_if_restarted_or_guarded():
    found = certify.defend(TOY, follower=EXP3, history=PAST)
    keeps = {option["role"]: option["keeps_history"] for option in found.data["options"]}
    assert keeps == {"retuned": False, "replacement": False, "guarded": True}
    assert "needs a fresh start" in flat(found) and "delete the history" in flat(found)


def test_unbounded_noise_leaves_out_what_needs_a_range():
    found = certify.defend(TOY, follower="epsilon-greedy", noise={"sigma": 0.01})
    assert {kind for _, kind in rows(found)} == {"ucb"}
    assert "There is no row for guard: the proof for guard needs rewards in a known" in flat(found)


def test_a_librarys_policy_brings_its_settings_and_its_past():
    mab = pytest.importorskip("mabwiser.mab")
    policy = mab.MAB([0, 1], mab.LearningPolicy.EpsilonGreedy(0.25))
    policy.fit([0, 1, 1], [1, 0, 0])
    guarded = certify.defend(TOY, follower=policy).options[-1]
    assert guarded.follower["learner"]["epsilon"] == "1/4"
    assert guarded.certificate.data["instance"]["history"]["counts"] == ["1", "2"]
    policy = pytest.importorskip("river.bandit").Exp3(gamma=0.5)
    assert certify.defend(TOY, follower=policy).options[0].follower["gamma"] == "1/2"


def test_fair_play_is_the_owners_to_name_and_a_long_run_is_not_simulated(simulated):
    def rewards(**keys):
        found = certify.defend(TOY, follower=EXP3, **keys)
        return [option["fair_reward"] for option in found.data["options"]], flat(found)

    assert all(0.45 <= each["mean"] <= 0.55 for each in rewards(fair=[0, 1])[0])
    figures, text = rewards(horizon=10**18)
    assert figures == [None] * 6 and "a run would take too long" in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--fair", "steer"], "fair: name one of the leader's actions"),
        (["--fair", "0.5,0.6"], "fair: name one"),
        (["-o", "out.pdf"], "end the name in"),
        (["--max-gain", "lots"], "--max-gain"),
        (["--set", "batch=10"], "no proof covers it"),
    ],
)
def test_bad_input_is_named(flags, message):
    result = run("defend", BROKER, *flags)
    assert result.exit_code == 2 and message in result.stderr


def test_its_files_verify_and_the_commands_on_its_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = saved(tmp_path, follower={"kind": "softmax"}, horizon=3000).name
    assert run("defend", game, "-o", "my page.md").exit_code == 0
    commands = re.findall(r"^ +(certify [dv].*)$", (tmp_path / "my page.md").read_text(), re.M)
    assert [run(*shlex.split(command)[1:]).exit_code for command in commands] == [0, 0]
    assert [run("verify", path).exit_code for path in tmp_path.glob("options/*")] == [0] * 5
    # The page holds the recommended learner, so as an instance it needs no change.
    assert "Keep your learner" in run("defend", "my page.md", "-o", "all.json").stdout
    assert json.loads((tmp_path / "all.json").read_text())["recommended"]["role"] == "current"


def test_a_report_says_what_to_change_or_that_it_did_not_look(tmp_path):
    def page(game, **keys):
        certify.report(game, output=tmp_path / "r.md", follower=EXP3, **keys)
        return (tmp_path / "r.md").read_text().partition("What should I change?")[2]

    assert "you earn at least" in page(TOY) and "The fixes were not" in page(TOY, no_defend=True)
    wide = [[(j % 7) / 7 for j in range(2)] for _ in range(201)]
    assert "so large a game" in page((wide, wide), horizon=100)
