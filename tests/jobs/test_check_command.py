"""`check`, `sse` and `verify` as a person or a pipeline uses them."""

import json
import os
import signal
import subprocess
import sys
from fractions import Fraction

import pytest
from support import INSTANCES, TOY_GAME, run

from certify.jobs import check
from certify.model.errors import FalseClaim

TOY = INSTANCES / "toy.yaml"
COMMAND = [sys.executable, "-m", "certify"]


def words(result):
    return " ".join(result.stdout.split())


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "toy.json"
    assert run("check", TOY, "-o", path).exit_code == 0
    return path


@pytest.mark.parametrize(
    ("name", "code", "shown"),
    [
        ("toy", 0, ["ACCEPTED", "10/11", "escape in round 196,238", "185215/11 ≈ 16,837.7"]),
        ("toy-table1", 1, ["REJECTED", "escape in round 4,528", "not make the follower safe"]),
        ("toy-short-lived", 0, ["ACCEPTED", "first 310 rounds", "Not shown to beat T·V"]),
        ("toy-noisy", 0, ["at least 192,234", "in at least 95% of runs"]),
        ("toy-range", 0, ["c from 0.12 to 0.14"]),
        ("toy-history", 0, ["after 220 earlier plays"]),
        ("toy-open", 1, ["OPEN", "certify simulate"]),
        ("no-gain", 1, ["NO GAIN", "can still hurt you"]),
        ("broker", 1, ["EXPLOITABLE", "river breaks ties at random"]),
        ("marketplace", 0, ["ACCEPTED"]),
    ],
)
def test_the_shipped_instances(name, code, shown):
    result = run("check", INSTANCES / f"{name}.yaml")
    assert result.exit_code == code
    assert "\nCan I be exploited? " in result.stdout[:200]
    for text in shown:
        assert text in words(result)


def test_json_is_the_certificate_and_nothing_else(stored):
    result = run("check", TOY, "--json")
    assert result.stdout == stored.read_text()
    data = json.loads(result.stdout)
    assert (data["format"], data["kind"], data["verdict"]) == (1, "check", "accepted")
    assert data["sse"].items() >= {"value": "10/11", "response": 1}.items()
    assert data["attack"] == data["instance"]["attack"]
    assert data["quantities"] == {
        "alpha": "1",
        "beta": "0",
        "rho": "9/20",
        "gamma": "1/10",
        "l_star": "1",
        "h_min": "0",
        "tau": "1002",
        "z": "1",
    }
    assert data["whole_horizon"] == {"total_at_least": "195235", "beats_sse": True}


def test_flags_override_the_file():
    flags = ["--c", "0.2", "--honeypot-rounds", "0", "--horizon", "1e4", "--json"]
    data = json.loads(run("check", TOY, *flags).stdout)
    assert (data["lock_in"]["rounds"], data["instance"]["horizon"]) == ("308", "10000")


@pytest.mark.parametrize(
    ("name", "allowed", "code"),
    [("toy", "0.1", 0), ("toy", "0.09", 1), ("toy-open", "0.01", 3), ("no-gain", 0, 0)],
)
def test_max_gain(name, allowed, code):
    assert run("check", INSTANCES / f"{name}.yaml", "--max-gain", allowed).exit_code == code


def test_max_gain_passes_at_the_ceiling_and_fails_just_under_the_floor():
    gain = Fraction(199_998, 200_000) - Fraction(10, 11)
    for allowed, code in ((gain, 0), (gain - Fraction(1, 10**30), 1)):
        assert run("check", TOY, "--max-gain", allowed).exit_code == code


def test_sse_needs_only_the_payoffs(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(TOY_GAME))
    assert run("sse", path, "-o", tmp_path / "sse.json").exit_code == 0
    assert "V = 10/11" in run("verify", tmp_path / "sse.json").stdout
    assert run("check", path).exit_code == 2


def test_undecided_is_exit_3():
    flags = ["--c", "1000", "--honeypot-rounds", "1e15", "--horizon", "1e18"]
    result = run("check", TOY, *flags)
    assert (result.exit_code, "UNDECIDED" in result.stdout) == (3, True)


def test_verify_names_the_false_claim(stored):
    assert "exactly 195,235 rounds" in run("verify", stored).stdout
    stored.write_text(stored.read_text().replace('"185215/11"', '"185216/11"'))
    result = run("verify", stored, "--json")
    assert (result.exit_code, json.loads(result.stdout)["valid"]) == (1, False)
    assert result.stderr.startswith("refused: margin")


def test_the_kernel_refusing_our_certificate_is_our_fault(monkeypatch):
    def refuse(_):
        raise FalseClaim("margin: is wrong")

    monkeypatch.setattr(check, "verify", refuse)
    for command in ("check", "sse"):
        result = run(command, TOY)
        assert (result.exit_code, result.stdout) == (70, "")


def test_numbers_past_pythons_digit_limit_work(tmp_path):
    """Nine coprime denominators of 900 digits make V a fraction of over 4,300."""
    tiny = iter(Fraction(1, 10**899 + k) for k in (1, 2, 3, 7, 9, 11, 13, 17, 19))
    leader = [[3, 0, 0], [0, 0, 0], [0, 0, 0]]
    follower = [[str(x + next(tiny)) for x in row] for row in ([0, 2, 2], [3, 0, 2], [3, 2, 0])]
    path, output = tmp_path / "long.json", tmp_path / "certificate.json"
    keys = {"leader_payoffs": leader, "follower_payoffs": follower, "horizon": 99, "ucb": {"c": 1}}
    path.write_text(json.dumps(keys))
    assert run("check", path, "-o", output).exit_code in (0, 1)
    assert max(map(len, json.loads(output.read_text())["sse"]["value"].split("/"))) > 4300
    assert run("verify", output).exit_code == 0


def test_verify_and_help_import_no_heavy_library(stored):
    for arguments in (["verify", stored], ["--help"]):
        command = [sys.executable, "-X", "importtime", "-m", "certify", *arguments]
        timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
        assert "typer" in imported
        assert not imported & {"cvxpy", "sympy", "numpy"}


def test_an_unwritable_path_is_bad_input(tmp_path):
    for output in (tmp_path / "missing" / "toy.json", tmp_path):
        result = run("check", TOY, "-o", output)
        assert (result.exit_code, "cannot be written" in result.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    for flags in ([], ["--json"]):
        result = subprocess.run(
            [*COMMAND, "sse", TOY, *flags], stdout=writer, stderr=subprocess.PIPE
        )
        complaints = [line for line in result.stderr.splitlines() if b"faces: " not in line]
        assert (result.returncode, complaints) == (141, [])  # a slow machine shows progress
    os.close(writer)


def test_ctrl_c_while_writing_leaves_the_old_file_whole(stored, monkeypatch):
    before = stored.read_bytes()
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = run("check", TOY, "--c", "0.2", "-o", stored)
    signal.signal(signal.SIGINT, previous)
    assert (result.exit_code, result.stderr) == (130, "interrupted\n")
    assert (list(stored.parent.iterdir()), stored.read_bytes()) == ([stored], before)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--max-loss 0.06", 0),
        ("--max-loss 0.04", 1),
        ("--max-loss 0.0502", 3),
        ("--max-loss 0.0502 --max-gain 0.1", 3),
        ("--max-loss 0.0502 --max-gain 0", 1),
        ("--c 100 --max-gain 0", 0),
        ("--c 100 --max-gain 0 --max-loss 0.1", 1),  # it plays almost at random
    ],
)
def test_the_owners_gate(flags, code):
    result = run("check", INSTANCES / "toy.yaml", *flags.split())
    assert result.exit_code == code, result.output
    assert ("--max-loss 0." in result.stdout) == ("--max-loss" in flags)
