"""`certify monitor`, with `verify` and `report` on its certificate."""

import copy
import csv
import json
import re
import shlex
import shutil
from fractions import Fraction

import numpy as np
import pytest
from broker_log import EXAMPLE, HEADER, broker_rows, write_rows
from support import INSTANCES, SHARED, run

import certify


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(INSTANCES / "broker-log.csv", "log.csv")


def test_the_example_log_is_what_its_script_writes(tmp_path):
    written = write_rows(tmp_path / "again.csv", HEADER, broker_rows(EXAMPLE))
    assert written.read_text() == (INSTANCES / "broker-log.csv").read_text()


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from leaves(data[key], (*path, key))
    else:
        yield path, data


def test_an_alarm_verifies_and_no_changed_row_or_witness_does(log, tmp_path):
    result = run("monitor", log, "--json", "-o", "m.json")
    data = json.loads(result.stdout)
    (alarm,) = data["alarms"]
    assert (result.exit_code, data["kind"], data["rows"], alarm["arm"]) == (
        1,
        "monitor",
        "2500",
        "A",
    )
    assert 1500 < int(alarm["row"]) < 2500 and 0.6 < Fraction(alarm["level"]) < 0.9
    assert "was above" in run("verify", "m.json", "--log", log).stdout
    assert run("verify", "m.json").exit_code == 2
    for path, value in leaves(alarm):
        if path[0] in ("since", "earlier"):  # the kernel's own tests try each of theirs
            continue
        forged = part = copy.deepcopy(data)
        for key in ("alarms", 0, *path[:-1]):
            part = part[key]
        part[path[-1]] = "B" if path[0] in ("arm", "time") else str(Fraction(value) + 1)
        with pytest.raises(certify.FalseClaim):
            certify.verify(forged, log=log)
    text = (tmp_path / log).read_text()
    (tmp_path / log).write_text(text.replace(",1,fair", ",7,fair", 1))
    assert run("verify", "m.json", "--log", log).exit_code == 1


def test_the_suggested_commands_run_as_printed(tmp_path):
    rows = [(t, "<b>$A_$", 5 if t < 100 else -2, 0) for t in range(200)]
    rows += [(t, "B", 5 if t < 150 else -2, 0) for t in range(200)]
    write_rows("my log.csv", ("when", "shop", "reward", "click"), rows)
    flags = "--arm", "shop", "--reward", "reward", "--time", "when", "--range", "-2..5"
    printed = run("monitor", "my log.csv", *flags).stdout
    assert printed.startswith("Alarm. 2 arms turned. First, arm <b>$A_$ turned")
    commands = [shlex.split(line) for line in re.findall(r"^ +certify (.*)", printed, re.M)]
    assert [run(*command).exit_code for command in commands] == [0, 1]
    page = (tmp_path / "monitor.html").read_text()
    assert "<b>$A" not in page.partition("</main>")[0] and "image/svg" in page
    commands = re.findall(r"<code>certify (.*?)</code>", page.replace("&#39;", "'"))
    assert [run(*shlex.split(command)).exit_code for command in commands] == [0, 0, 0]
    assert (tmp_path / "fresh-monitor.html").read_text() == page.replace(
        "monitor.h", "fresh-monitor.h"
    )


def test_silence_is_not_safety_and_an_assumed_order_is_said():
    result = run("monitor", write_rows("quiet.csv", ("arm", "reward"), [("A", 1)] * 50))
    text = " ".join(result.stdout.split())
    assert result.exit_code == 0
    assert "not safety" in text and "steers" in text and "assumed to be in order" in text


def test_the_regret_sees_steering_that_moves_no_mean():
    draws = np.random.default_rng(0)
    arms = (draws.random(4000) < 0.1).astype(int)  # the better arm is seldom drawn
    rewards = (draws.random(4000) < np.where(arms, 0.9, 0.5)).astype(int)
    rows = zip(arms, rewards, np.where(arms, 0.1, 0.9), strict=True)
    path = write_rows("steered.csv", ("arm", "reward", "propensity"), rows)
    found = certify.monitor(path)
    assert not found.alarmed and found.regret.arm == "1"
    assert 0.15 < found.regret.at_least / 4000 < 0.36
    assert "regret against arm 1" in certify.verify(found)[2]
    assert [run("monitor", path, "--max-regret", x).exit_code for x in (0.15, 0.36)] == [1, 0]
    assert "--propensity" in run("monitor", "log.csv", "--max-regret", 0.1).stderr


@pytest.mark.parametrize(
    "flags",
    [
        ("--range", "1..0"),
        ("--range", "1"),
        ("--range", "0..1e200"),
        ("--delta", "1"),
        ("--arm", "absent"),
        ("--arm", "reward", "--reward", "reward"),
        ("-o", "log.csv"),
    ],
)
def test_a_bad_flag_is_refused(flags, log):
    result = run("monitor", log, *flags)
    assert result.exit_code == 2
    assert flags[-2] in result.stderr or "would be overwritten" in result.stderr


@pytest.mark.skipif(not (SHARED / "logs").is_dir(), reason="the public logs are absent")
@pytest.mark.parametrize("name", ["obd-random-men.csv", "obd-thompson-men.csv"])
def test_a_real_log_is_silent_until_one_item_is_made_to_turn(name):
    assert run("monitor", SHARED / "logs" / name).exit_code == 0
    with (SHARED / "logs" / name).open() as file:
        header, *rows = csv.reader(file)
    draws = np.random.default_rng(0)
    for index, row in enumerate(rows):
        if row[2] == "13":
            row[4] = int(index < 5000 and draws.random() < 0.6)
    assert [a.arm for a in certify.monitor(write_rows(name, header, rows)).alarms] == ["13"]


def test_the_coq_export_says_that_it_leaves_a_monitor_out(log, tmp_path):
    run("monitor", log, "-o", "m.json")
    result = run("export", "m.json", "--to", "coq", "-o", "m.v")
    assert result.exit_code == 2 and "monitor, whose claims the Coq export leaves" in result.stderr
    assert not (tmp_path / "m.v").exists()
