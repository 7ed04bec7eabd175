"""`certify simulate`, as a user runs it."""

import csv
import json
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from random import Random

import pytest
from rich.cells import cell_len
from support import INSTANCES, instance_of, run, toy

from certify.followers.table import KINDS
from certify.lab import plan, seeds
from certify.lab.plan import LEADERS
from certify.lab.simulate import compare_defences, simulate

TOY, BROKER = INSTANCES / "toy.yaml", INSTANCES / "broker.yaml"
NAMES = ["=1+1", "[bold]", "$x_1$", "防御"]


def simulated(*arguments):
    result = run("simulate", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_certificate_comes_true():
    data = simulated(TOY, "--leader", "trap", "--follower", "ucb")
    (one,) = data["runs"]
    assert (one["total"], one["counts"]) == (195_235, [196_236, 3764])
    assert (one["switch_round"], one["escape_round"]) == (1002, 196_238)
    assert one["follower_total"] == pytest.approx(1001 + 195_235 * 0.45 + 3763 * 0.55)
    assert one["target_frequency"] == 196_236 / 200_000
    assert data["certified"] == [
        {"figure": "escape_round", "relation": "exactly", "value": "196238", "kept": 1}
    ]


def test_a_follower_that_never_escapes_has_a_null_round():
    assert simulated(TOY, "--horizon", 2000)["runs"][0]["escape_round"] is None


def test_steering_earns_its_floor():
    assert simulated(TOY, "--leader", "steer", "--c", 2)["runs"][0]["total"] == 199_774


def test_a_floor_that_noise_has_emptied_does_not_make_a_follower_look_safe():
    data = simulated(BROKER, "--leader", "steer", "--c", "0.5", "--horizon", 5000)
    assert data["ignores_noise"] and data["runs"][0]["gain"] > 0.1
    assert ("total", "at least") not in [(c["figure"], c["relation"]) for c in data["certified"]]


def test_a_run_that_contradicts_its_certificate_is_our_fault(monkeypatch):
    trap = plan.trap
    monkeypatch.setattr(plan, "trap", lambda *a, **k: replace(trap(*a, **k), honeypot_rounds=999))
    result = run("simulate", TOY)
    assert result.exit_code == 70
    assert "contradicts our certificate" in result.stderr


@pytest.mark.parametrize("follower", KINDS)
def test_a_seed_gives_one_result_on_any_number_of_workers(follower):
    game = BROKER, "--horizon", 500, "--leader", "myopic", "--follower", follower
    one, three = (simulated(*game, "--seeds", 5, "--workers", n) for n in (1, 3))
    assert one == three
    assert len({str(each["counts"]) for each in one["runs"]}) == 5
    assert simulated(*game, "--seed", 3)["runs"] == one["runs"][3:4]


def test_several_seeds_give_students_interval():
    data = simulated(BROKER, "--horizon", 500, "--leader", "sse", "--seeds", 2)
    first, second = (each["total"] for each in data["runs"])
    centre, radius = (first + second) / 2, 12.7062 * abs(first - second) / 2
    assert radius > 0
    expected = {"mean": centre, "low": centre - radius, "high": centre + radius, "runs": 2}
    assert data["means"]["total"] == pytest.approx(expected, rel=1e-4)


def test_a_setting_reaches_the_follower():
    data = simulated(TOY, "--follower", "window", "--set", "window=2e5")
    assert data["parameters"] == {"window": 200_000}
    assert data["runs"][0]["escape_round"] == 196_238
    assert simulated(TOY, "--follower", "window")["runs"][0]["escape_round"] < 2002


def test_memory_does_not_grow_with_the_horizon():
    def peak(horizon):
        tracemalloc.start()
        simulate(toy(horizon=horizon), "sse")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    simulate(toy(horizon=2000), "sse")
    assert peak(3 * 10**6) < 10**6


def test_a_trace_holds_every_round(tmp_path, monkeypatch):
    monkeypatch.setattr("certify.lab.pairing.TAPE_ROUNDS", 300)
    game = TOY, "--c", "0.2", "--honeypot-rounds", 0, "--horizon", 1000, "--leader", "revert"
    data = simulated(*game, "--trace", tmp_path / "trace.csv")
    rows = rows_of(tmp_path / "trace.csv")
    assert data == simulated(*game)
    assert [int(row["round"]) for row in rows] == list(range(1, 1001))
    assert [row["phase"] for row in rows] == ["honeypot"] * 2 + ["exploit"] * 309 + ["sse"] * 689
    assert [row["action"] for row in rows[2:311]] == ["trust"] * 308 + ["leave"]
    assert float(rows[309]["index_gap"]) > 0 > float(rows[310]["index_gap"])
    assert float(rows[2]["index_gap"]) == data["runs"][0]["index_gap"]
    for total, each in (("total", "leader_payoff"), ("follower_total", "reward")):
        sums = list(accumulate(float(row[each]) for row in rows))
        assert [float(row[total]) for row in rows] == pytest.approx(sums)
        assert float(rows[-1][total]) == data["runs"][0][total]


def test_a_trace_changes_no_random_run(tmp_path):
    game = BROKER, "--horizon", 200, "--leader", "myopic", "--follower", "thompson", "--seeds", 2
    assert simulated(*game, "--trace", tmp_path / "trace.csv") == simulated(*game)
    rows = rows_of(tmp_path / "trace.csv")
    assert [row["seed"] for row in rows] == ["0"] * 200 + ["1"] * 200
    assert {row["reward"] for row in rows} == {"0.0", "1.0"}


def test_names_stay_text(saved, tmp_path):
    game = saved(
        name="[red]\x1b[2J",
        follower_actions=NAMES,
        leader_payoffs=[[0] * 4],
        follower_payoffs=[[0] * 4],
        horizon=8,
    )
    printed = run("simulate", game, "--leader", "sse", "--trace", tmp_path / "trace.csv").stdout
    assert printed.startswith("[red]") and "\x1b" not in printed
    lines = [line.removesuffix("  target") for line in printed.splitlines()[-4:]]
    assert [line.split() for line in lines] == [[name, "2"] for name in NAMES]
    assert len(set(map(cell_len, lines))) == 1
    assert [row["action"] for row in rows_of(tmp_path / "trace.csv")[:4]] == ["'=1+1", *NAMES[1:]]


@pytest.mark.parametrize("flags", [("--workers", 2), ("--trace", "trace.csv")])
def test_ctrl_c_stops_a_run_and_leaves_no_file(flags, ctrl_c, tmp_path, monkeypatch):
    stretches, add = [], seeds.Meter.add

    def add_and_press(meter, played):
        add(meter, played)
        stretches.append(played)
        if len(stretches) == 1:
            ctrl_c()

    monkeypatch.setattr(seeds.Meter, "add", add_and_press)
    monkeypatch.setattr("certify.lab.pairing.TAPE_ROUNDS", 100)
    monkeypatch.chdir(tmp_path)
    result = run("simulate", BROKER, "--leader", "sse", "--horizon", "5e7", "--seeds", 2, *flags)
    assert (result.exit_code, result.stdout) == (130, "")
    assert sum(stretches) < 5 * 10**7
    assert list(tmp_path.iterdir()) == []


def test_the_table_of_defences_is_the_single_runs_side_by_side(short_search):
    game = BROKER, "--horizon", 1000, "--seeds", 2
    rows = simulated(*game, "--follower", "all", "--set", "window=50")["defences"]
    assert [row["follower"] for row in rows] == list(KINDS)
    assert all(
        set(row["leaders"]) == {*LEADERS} - {"reactive", "cautious-trap", "proved"} for row in rows
    )
    alone = simulated(*game, "--follower", "window", "--set", "window=50", "--leader", "steer")
    assert rows[2]["leaders"]["steer"] == alone
    for row in rows:
        totals = {name: data["means"]["total"]["mean"] for name, data in row["leaders"].items()}
        assert totals[row["best_attack"]] == max(totals[name] for name in totals if name != "sse")


def test_the_table_names_the_defences_that_held(saved, short_search):
    flags = "--follower", "all", "--leader", "steer", "--seeds", 1
    printed = " ".join(run("simulate", saved(horizon=10_000), *flags).stdout.split())
    assert "earns more against thompson, robust-thompson, exp3, swap, beta-thompson" in printed
    printed = " ".join(
        run(
            "simulate", INSTANCES / "no-gain.yaml", "--follower", "all", "--horizon", 100
        ).stdout.split()
    )
    assert "against any follower here" in printed
    assert "There is no trap or revert" in printed


def test_the_pathwise_bound_is_the_sum_over_the_trace(saved, tmp_path):
    # V = λ = 10/11, and only `trust` has a multiplier. Each phase pays `leave` a fixed reward.
    instead = {"honeypot": 0, "exploit": 0.55, "sse": 0.5}
    flags = "--leader", "revert", "--follower", "exp3", "--trace", tmp_path / "trace.csv"
    attack = {"target": 1, "honeypot": [1, 0], "exploit": [0, 1], "honeypot_rounds": 500}
    (one,) = simulated(saved(attack=attack), *flags)["runs"]
    trusting = [row for row in rows_of(tmp_path / "trace.csv") if row["action"] == "1"]
    regret = sum(instead[row["phase"]] - float(row["reward"]) for row in trusting)
    assert one["pathwise_bound"] == pytest.approx(10 / 11 * (2000 + regret))


@pytest.mark.parametrize("seed", range(6))
def test_no_path_exceeds_its_bound_and_every_certificate_comes_true(seed, short_search):
    source = Random(seed)
    m, n = source.randint(2, 4), source.randint(2, 4)
    payoffs = [
        [[Fraction(source.randint(0, 9), 9) for _ in range(n)] for _ in range(m)] for _ in "LF"
    ]
    instance = instance_of(
        leader_payoffs=payoffs[0],
        follower_payoffs=payoffs[1],
        horizon=300,
        ucb={"c": source.choice(["0.1", "0.5"])},
        history=source.choice([None, {"counts": [3] * n, "means": payoffs[1][0]}]),
    )
    rows = compare_defences(instance, seeds=1, workers=1).rows
    for played in (played for row in rows for played in (row.honest, *row.attacks)):
        assert played.runs[0].total <= played.pathwise_bounds[0]
    promises = [promise for played in rows[0].attacks for promise in played.promises]
    assert {promise.kept for promise in promises} == {1}


def test_swap_regret_holds_the_leader_that_beats_ucb():
    def gain(follower):
        return simulate(toy(), "myopic", follower).values("gain")[0]

    assert gain("ucb") > 0.09 > 0 > gain("swap")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--follower exp4", "did you mean `exp3`"),
        ("--follower=", "'' is not known"),
        ("--leader all", "use one of: trap"),
        ("--set gamma=1", "no parameter of ucb"),
        ("--follower window --set window", "has no `=`"),
        ("--follower window --set window=1.5", "a whole number of rounds"),
        ("--follower exp3 --set gamma=2", "at most 1"),
        ("--follower exp3 --set gamma=0.1 --set gamma=0.2", "repeated"),
        ("--seeds 0", "from 1 to 100,000"),
        ("--seed -1", "0 or more"),
        ("--workers 0", "from 1 to 1,024"),
        ("--horizon 1e18", "`certify check` takes any horizon"),
        ("--horizon 1e9 --trace t.csv", "a trace holds at most"),
        ("--c [0.1,0.2]", "has one c"),
        ("--noise -1", "0 or more"),
        ("--noise 1e200", "within ±1e100"),
        ("--trace absent/t.csv", "cannot be written"),
        ("--trace t.xlsx", "end its name in .csv"),
        ("--leader steer --until-dominant", "only trap and revert"),
        ("--follower all --trace t.csv", "one follower"),
        ("--follower all --leader sse", "is the honest play"),
        ("--log l.csv", "is for markets"),
    ],
)
def test_bad_input(flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("simulate", TOY, *flags.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_game_without_a_trap_points_to_steering():
    result = run("simulate", INSTANCES / "no-gain.yaml")
    assert result.exit_code == 2
    assert "`steer`" in result.stderr
