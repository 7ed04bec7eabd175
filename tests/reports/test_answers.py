"""The owner's answers, on the terminal and on a page."""

import json
import re
import shlex
import shutil
from fractions import Fraction
from html import unescape

import pytest
from support import INSTANCES, TOY_GAME, run

import certify
from certify.followers.ucb.words.plots import _start_of

QUESTIONS = ("Can I be exploited?", "What can it cost me?", "see and do?", "How sure", "I change?")
JARGON = re.compile(r"\b(V|W|T·V|[Hh]oneypot|Appendix|[Ff]loor|[Cc]eiling|leader|follower)\b|[τΔδ]")


def answers(*arguments):
    return " ".join(run("check", *arguments).stdout.partition("\n\n")[0].split())


def test_the_broker_is_told_in_the_owners_words():
    text = answers(INSTANCES / "broker.yaml")
    places = [text.index(question) for question in QUESTIONS]
    assert places == sorted(places) and not JARGON.search(text)
    assert (
        "It plays skim_A when your learner is about to pick A, and starve_rivals otherwise" in text
    )
    found = re.search(
        r"Up to (\S+) on-time orders per round, which is (\d+)% .* or (\S+) over", text
    )
    loss = certify.check(INSTANCES / "broker.yaml").loss[1]
    shown = [Fraction(figure.replace(",", "")) for figure in found.groups()]
    for figure, true in zip(
        shown, (loss, 100 * loss / Fraction("0.7"), 50_000 * loss), strict=True
    ):
        assert true <= figure < true * Fraction("1.1")


def test_the_toys_first_screen_has_appendix_d_too(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    screen = "\n".join(run("check", INSTANCES / "toy.yaml").stdout.splitlines()[:23])
    assert all(part in screen for part in (*QUESTIONS, "ACCEPTED", "195,235", "185215/11"))


def test_a_loss_for_every_leader_is_not_called_a_gain():
    text = answers(INSTANCES / "no-gain.yaml")
    assert "exploited? No." in text and "-0." not in text


def test_a_bound_on_the_mean_never_reads_as_one_on_every_run():
    text = repr(certify.check(INSTANCES / "broker.yaml", follower="epsilon-greedy"))
    assert "95% of runs; the upper limits hold on average over runs" in " ".join(text.split())
    assert "every run" not in text


def test_an_open_verdict_names_the_range_that_matters():
    game = {"leader_payoffs": [["0..0.001", 0], ["0.2..1", 0]], "horizon": 10**5}
    game["follower_payoffs"] = [[1, 0], ["0.45", "0.55"]]
    found = certify.check(game, follower="epsilon-greedy")
    assert found.bounds.verdict == "open"
    assert "most: its payoff for row 2 and action 1 (by " in " ".join(repr(found).split())


def test_the_zoom_of_the_running_total_is_not_swamped_by_later_losses():
    corners = [(0, 0), (1000, 1000), (1001, 1000), (10**4, 1000)]
    end, total = _start_of(corners, Fraction(9, 10))[-1]
    assert 1001 < end < 1100 and total - end * Fraction(9, 10) > 0


def test_the_zoom_goes_on_until_a_trap_that_lasts_has_repaid_its_bait():
    end, total = _start_of([(0, 0), (100, 0), (10**5, 99_900)], Fraction(9, 10))[-1]
    assert end < 5000 and total - end * Fraction(9, 10) > 90


def suggested(text):
    return re.findall(r"^ *(certify .*?) *$", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("keys", "flags"),
    [
        ({"ucb": {"c": 1}}, ["--c", "[sqrt(1/50),0.2]", "--normalize"]),
        ({"ucb": {"c": "0.1"}, "noise": "bernoulli", "uncertainty": {"leader": "1%"}}, []),
        ({"follower": {"kind": "exp3"}}, ["--horizon", "300"]),
        ({"follower": {"kind": "softmax"}}, []),
    ],
)
def test_every_suggested_command_runs_as_printed(tmp_path, monkeypatch, keys, flags):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my game.json").write_text(json.dumps(TOY_GAME | {"horizon": 500} | keys))
    checked = run("check", "my game.json", *flags)
    commands = suggested(checked.stdout) + re.findall(r"run: (certify .*)", checked.stderr)
    if run("report", "my game.json", *flags, "-o", "my page.html").exit_code == 0:
        page = (tmp_path / "my page.html").read_text()
        commands += suggested("\n".join(map(unescape, re.findall("<code>(.*?)</code>", page))))
    assert commands
    for command in commands:
        result = run(*shlex.split(command)[1:])
        assert result.exit_code == 0, (command, result.output)


def test_the_commands_of_a_logs_page_run_as_printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = shutil.copy(INSTANCES / "market-log.csv", "my log.csv")
    certify.report(certify.audit(log, horizon=200, theta=[0.8, 0.6]), output="audit.md")
    commands = suggested((tmp_path / "audit.md").read_text())
    assert [run(*shlex.split(command)[1:]).exit_code for command in commands] == [0, 0]


@pytest.mark.parametrize("name", ["c.json", "c.html", "c.md"])
def test_a_certificate_or_a_page_serves_as_the_instance(tmp_path, name):
    found = certify.check(INSTANCES / "security.yaml", horizon=100, leader_name="the guard")
    stored = tmp_path / name
    found.save(stored) if name == "c.json" else certify.report(found, output=stored)
    assert json.loads(run("check", stored, "--json").stdout) == found.data
    assert "What must the guard see" in run("check", stored).stdout
    assert run("simulate", stored, "--leader", "steer").exit_code == 0
