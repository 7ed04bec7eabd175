"""`certify fit`, and the way from its instance to a defence."""

import json
import re
import shlex
from fractions import Fraction

import pytest
import yaml
from broker_log import HEADER, PAYS, broker_rows, write_rows
from support import INSTANCES, run

import certify

BROKER = yaml.safe_load((INSTANCES / "broker.yaml").read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def filled(text, rows, horizon, follower):
    for row in rows:
        text = re.sub(r"\[FILL_IN[^]]*\]", str(row), text, count=1)
    text = text.replace("horizon: FILL_IN", f"horizon: {horizon}")
    return text.replace("follower: FILL_IN", f"follower: {follower}")


def test_from_a_brokers_log_to_a_verified_defence(tmp_path):
    phases = ("fair", 8000), ("starve_rivals", 8000), ("skim_A", 8000)
    write_rows("log.csv", HEADER, broker_rows(phases, epsilon=0.2))
    printed = run("fit", "log.csv", "-o", "my game.yaml").stdout
    check = shlex.split(re.search(r"^ +certify (.*)", printed, re.M)[1])
    blanks = run(*check)
    assert blanks.exit_code == 2
    assert re.findall(r"(\w+) \(line", blanks.stderr) == ["leader_payoffs", "horizon", "follower"]

    path = tmp_path / "my game.yaml"
    fitted = yaml.safe_load(path.read_text())
    assert sum(fitted["history"]["counts"]) == 24_000 and fitted["noise"] == "bernoulli"
    for action, row in zip(fitted["leader_actions"], fitted["follower_payoffs"], strict=True):
        for cell, true in zip(row, PAYS[action], strict=True):
            assert float(cell.split("..")[0]) < true < float(cell.split("..")[1])

    learner = "{kind: epsilon-greedy, epsilon: 0.2}"
    path.write_text(filled(path.read_text(), BROKER["leader_payoffs"], 50_000, learner))
    checked = run(*check)
    assert "with a chance of at least 90%" in " ".join(checked.stdout.split())  # both δs

    defence = json.loads(run("defend", path, "--json").stdout)
    own, best = defence["options"][0], defence["recommended"]
    assert Fraction(best["follower_at_least"]) > Fraction(own["follower_at_least"])
    assert "hold with probability 0.95" in certify.verify(best["certificate"])[0]


def test_without_the_other_sides_action_its_row_is_a_blank(tmp_path):
    arms = ["no", "7", 'a "b": [c]', "防御"]
    rows = [(arm, t % 3 - 1) for t in range(30) for arm in arms]
    found = certify.fit(*zip(*rows, strict=True), range=(-1, 3), output="game.yaml")
    assert found.data["blanks"] == ["follower_payoffs", "leader_payoffs", "horizon", "follower"]
    text = found.data["instance"]
    assert "covers only" in text and "noise: {sigma: 2}" in text
    assert "follower_payoffs (line" in run("check", "game.yaml").stderr
    (tmp_path / "game.yaml").write_text(filled(text, [[0, 1, 0, 1]] * 3, "FILL_IN", "FILL_IN"))
    instance = certify.sse("game.yaml").data["instance"]
    assert sorted(instance["follower_actions"]) == sorted(arms)
    assert instance["history"]["means"] == ["0"] * 4


def test_two_matrices_share_delta_and_an_unseen_pair_has_the_whole_range():
    rows = [("A", t % 2, "x", 10 * (t % 2)) for t in range(400)] + [("B", 1, "y", 0)]
    path = write_rows("log.csv", ("arm", "reward", "opponent", "leader_reward"), rows)
    assert "--leader-range" in run("fit", path).stderr
    both = certify.fit(path, leader_range="0..10", delta=0.1).data
    alone = certify.fit(path, leader_reward="none", delta=0.05).data
    assert both["follower_payoffs"] == alone["follower_payoffs"]
    assert both["blanks"] == ["horizon", "follower"]
    seen, unseen = both["leader_payoffs"][0]
    assert 3 < Fraction(seen["low"]) < 5 < Fraction(seen["high"]) < 7
    assert (unseen["low"], unseen["high"]) == ("0", "10")


def test_without_an_output_it_prints_only_the_instance():
    result = run("fit", write_rows("log.csv", ("arm", "reward", "user"), [("A", 1, "x")]))
    assert "note" not in yaml.safe_load(result.stdout) and "passed over" in result.stderr
