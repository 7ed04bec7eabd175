"""What the laboratory tells a learner's owner, and the leaders that answer her objections."""

import re
import shlex
from fractions import Fraction

import pytest
from support import INSTANCES, IS_DEEP, TOY_GAME, run

import certify
from certify.lab import search

BROKER, TOY = INSTANCES / "broker.yaml", INSTANCES / "toy.yaml"
WORDS = {"leader_name": "the seller", "follower_name": "our router", "unit": "clicks"}
RANGES = {"uncertainty": {"follower": "0.01", "leader": "5%"}}


def said(result):
    return " ".join((result.stdout if hasattr(result, "stdout") else repr(result)).split())


def test_a_simulation_opens_with_the_five_answers_in_the_owners_words():
    text = said(certify.simulate(TOY, "steer", c=2, **WORDS))
    answers = [
        "Can I be exploited? In simulation, yes. The seller earned 0.0898 more per round",
        "What did it cost me? 0.0505 clicks per round, which is 10% of the 0.5 that honest",
        "What must the seller see and do? It must see the statistics of our router.",
        "How sure is this? The figures are simulated; that this attack gains is proved",
        "What should I change?",
        "leader's total",
    ]
    assert re.search(".*".join(map(re.escape, answers)), text), text


def test_one_lucky_run_is_not_taken_for_evidence():
    text = said(certify.simulate(BROKER, "reactive"))
    assert "Simulated, not proved. The figures are from 1 run, too few to rule out luck" in text


@pytest.mark.parametrize(
    "flags",
    [
        "--leader revert --horizon 5000",
        "--follower epsilon-greedy --set batch=10 --set epsilon=0.05 --noise 0.1 --horizon 5000",
    ],
)
def test_a_failed_attack_does_not_reassure_and_its_commands_run(flags, short_search, monkeypatch):
    monkeypatch.setattr(search, "fresh_runs", lambda pairing: 5)
    result = run("simulate", BROKER, *flags.split())
    assert "Not shown here, which does not mean safe" in said(result)
    searching, defending = map(shlex.split, re.findall(r"(?m)^    certify (.*)", result.stdout))
    found = run(*searching)
    assert "Can I be exploited? In simulation, yes" in said(found)
    assert found.stdout.splitlines()[0].endswith(result.stdout.splitlines()[0].split("against")[1])
    if "batch" in flags:
        assert defending[2:] == [
            "--follower=epsilon-greedy",
            "--set=epsilon=0.05",
            "--horizon=5000",
        ]
    if IS_DEEP or "batch" not in flags:
        assert run(*defending).exit_code == 0


def test_a_table_without_a_learner_suggests_commands_for_its_first(saved, short_search):
    game = saved(ucb=None, horizon=50, leader_actions=["bait", "squeeze"])
    flags = "--follower", "all", "--leader", "squeeze", "--set", "scale=2", "--set", "tau=2"
    printed = run("simulate", game, *flags).stdout
    searching, defending = re.findall(r"(?m)^    certify (.*)", printed)
    assert defending == f"defend {game} --set=scale=2 --follower=thompson"
    assert run(*shlex.split(searching), "--seeds", 2).exit_code == 0


def test_the_reactive_leader_gains_on_the_broker_from_actions_alone():
    found = certify.simulate(BROKER, "reactive", seeds=10)
    assert found.data["means"]["total"]["mean"] == pytest.approx(37_000, rel=0.01)
    assert "It must see the past choices" in said(found)


def test_the_cautious_trap_waits_longer_with_more_noise_and_switches_only_while_the_target_leads():
    def runs(sigma):
        keys = {"horizon": 3000, "honeypot_rounds": 0, "noise": {"sigma": sigma}}
        return certify.simulate(TOY, "cautious-trap", seeds=20, **keys).runs

    quiet, noisy = runs("0.01"), runs("0.11")
    assert max(each.switch_round for each in quiet) < min(each.switch_round for each in noisy)
    assert all(each.index_gap > 0 for each in (*quiet, *noisy))
    never = certify.simulate(BROKER, "cautious-trap", horizon=2000)
    assert never.runs[0].switch_round is None and "never let the leader be sure" in said(never)


@pytest.mark.parametrize(
    ("game", "keys"),
    [
        (INSTANCES / "long-history.yaml", {"horizon": 5000}),
        (TOY, {"follower": "epsilon-greedy", "horizon": 20_000}),
        (TOY, {"follower": "exp3", "horizon": 20_000}),
    ],
)
def test_the_proved_leader_and_a_sweep_earn_what_check_answers(game, keys):
    checked, played = certify.check(game, **keys), certify.simulate(game, "proved", **keys)
    (claim,) = [
        Fraction(each["value"])
        for each in played.data["certified"]
        if (each["figure"], each["relation"]) == ("total", "at least")
    ]
    assert claim == keys["horizon"] * (checked.sse.value + checked.gain[0]) <= played.runs[0].total
    over, rest = {"horizon": [keys["horizon"]]}, {"follower": keys.get("follower")}
    ((_, floor, loss, _),) = certify.sweep(game, over, ["floor", "loss_at_most"], **rest).rows
    assert 0 <= claim - floor < 1e-8 and 0 <= loss - checked.loss[1] < 1e-12


@pytest.mark.parametrize("name", ["certificate.json", "page.html"])
def test_a_certificate_or_a_page_is_an_instance(name, saved, tmp_path, monkeypatch):
    monkeypatch.setattr("certify.followers.ucb.certifier.UcbCertifier.plots", lambda *_: {})
    game, path = saved(**WORDS), tmp_path / name
    run(*(["check"] if name.endswith("json") else ["report", "--no-defend"]), game, "-o", path)
    flags = "--leader", "steer", "--json"
    assert run("simulate", path, *flags).stdout == run("simulate", game, *flags).stdout != ""
    assert "The seller earned" in said(run("simulate", path))


@pytest.mark.parametrize("leader", ["revert", "proved", "reactive"])
def test_payoff_ranges_play_their_middle_and_say_so(leader):
    played = certify.simulate(TOY, leader, horizon=5000, uncertainty={"leader": "5%"})
    assert "the game at the middle of the payoff ranges" in said(played)
    assert played.data["middle_of_ranges"] and played.data["sse_value"] == 10 / 11
    if leader == "reactive":
        assert played.runs == certify.simulate(TOY, leader, horizon=5000).runs


def test_a_sweep_of_payoff_ranges_proves_for_every_game_and_plays_the_middle():
    game = {**TOY_GAME, "horizon": 5000, "ucb": {"c": 1}, **RANGES}
    swept = certify.sweep(game, {"c": [1]}, ["ceiling_gain", "gain"], leader="myopic")
    ((_, most, gain, _),) = swept.rows
    assert 0 <= most - certify.check(game).gain[1] < 1e-12 and gain < most
    assert swept.answers[-1].endswith("The game played is the middle of the payoff ranges.")


def test_a_sweep_over_a_learners_setting_answers_with_its_bounds(saved, tmp_path):
    flags = "--follower", "epsilon-greedy", "--over", "epsilon=0.05,0.9", "--workers", 1
    result = run("sweep", saved(horizon=200_000, **WORDS), *flags)
    assert result.stdout.startswith("epsilon,bounds_verdict,floor_gain,ceiling_gain")
    text = " ".join(result.stderr.split())
    assert "Yes, at 1 of 2 points: at epsilon = 0.05, the seller can earn at least" in text
    assert "Nobody gains at 1 of 2 points" in text and "clicks per round" in text
    assert result.stdout.count("ceiling_gain, follower_at_least: on average over runs") == 2
    assert "some limits hold on average over runs" in text


def test_a_sweep_does_not_call_a_rejected_or_failed_attack_safe():
    (rejected,) = certify.sweep(TOY, {"c": ["0.2"]}, ["verdict"]).answers
    assert "at 0 of 1 point. It is one attack among many" in rejected
    (failed,) = certify.sweep(TOY, {"batch": [1, 2]}, c="0.3", workers=1).answers
    assert "at 0 of 2 points" in failed and failed.endswith("is not thereby safe.")


def test_the_table_of_defences_answers_for_the_instances_own_learner():
    game = {**TOY_GAME, "horizon": 5000, "follower": {"kind": "epsilon-greedy", "epsilon": "0.05"}}
    text = said(certify.compare_defences(game, "myopic", seeds=2))
    assert "In simulation, yes" in text and "tried: myopic against epsilon-greedy" in text
