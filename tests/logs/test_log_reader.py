"""One log in every shape gives one result, and what cannot be read is refused with its place."""

import gzip
import json
import random
from datetime import datetime, timedelta
from fractions import Fraction

import duckdb
import numpy as np
import pytest
from broker_log import write_rows

import certify
from certify.logs.sources import database

HEADER = ("time", "arm", "reward")
ROWS = [(t, 1 + t % 2, 0.25 if t > 120 and t % 2 == 0 else 1) for t in range(1, 241)]


def claims(log, *arrays, **options):
    found = certify.monitor(log, *arrays, **options)
    return found.rows, [(a.arm, a.row, a.level, a.earlier, a.later, a.since) for a in found.alarms]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    found = claims(write_rows(tmp_path_factory.mktemp("log") / "log.csv", HEADER, ROWS))
    assert [alarm[0] for alarm in found[1]] == ["1"]
    return found


def lines(form, rows=ROWS):
    return "".join(form(*row) + "\n" for row in rows)


def at(t, unit="hours"):
    return datetime(2025, 1, 10) + timedelta(**{unit: t})


PLAIN = "time,arm,reward\n" + lines("{},{},{}".format)
SPELLINGS = {
    "newest first": "ts,action,click\n" + lines("{},{},{}".format, ROWS[::-1]),
    "a title, empty rows and a repeated header": '\ufeff"Export,\nMarch",,,\r\n\r\n'
    + PLAIN.replace("\n9,", "\n,,\n\ntime,arm,reward\n9,").replace("\n", "\r\n", 50),
    "semicolons and decimal commas": "Round;Item ID;Reward;note\n"
    + lines(lambda t, arm, x: f"{t}; {arm},0 ;{x};".replace(".", ",")),
    "percentages and grouped times": "step\tarm\treward\n"
    + lines(lambda t, arm, x: f"{t * 12345:,}\t0{arm}\t{x:.0%}"),
    "day first": "date,arm,reward\n" + lines(lambda t, a, x: f"{at(t):%d/%m/%Y %H:%M},{a},{x}"),
    "year first": "date,arm,reward\n" + lines(lambda t, a, x: f"{at(t):%Y.%m.%d %H:%M},{a},{x}"),
    "an unused time": "arm,reward,served_at\n" + lines(lambda t, a, x: f"{a},{x},{at(t)} UTC"),
    "month first": "date,arm,reward\n"
    + lines(lambda t, a, x: f"{at(t):%m/%d/%y %I:%M %p},{a},{x}"),
    "time zones": "created_at,arm,reward\n"
    + lines(lambda t, a, x: f"{at(t - t % 5):%Y-%m-%dT%H:%M:%S}-0{t % 5}:00,{a},{x}", ROWS[::-1]),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_csv_as_people_save_it(name, expected, tmp_path):
    path = tmp_path / "it's [a]*.csv"
    path.write_bytes(SPELLINGS[name].encode())
    assert claims(path) == expected


def test_each_file_type(expected, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(PLAIN.encode()))
    (tmp_path / "a.csv").write_text(PLAIN)
    duckdb.read_csv(tmp_path / "a.csv").write_parquet(str(tmp_path / "a.parquet"))
    records = lines(lambda t, a, x: json.dumps({"x": {"y": [t]}, "t": t, "arm": a, "reward": x}))
    (tmp_path / "a.jsonl").write_text("\ufeff" + records)
    (tmp_path / "a.dat").write_text(lines(lambda t, a, x: f'{a}:{-x}:0.5 |user a:1,2 "b\n'))
    for name in ("a.csv.gz", "a.parquet", "a.jsonl"):
        assert claims(tmp_path / name) == expected, name
    assert claims(tmp_path / "a.dat", propensity="none") == expected
    assert certify.monitor(tmp_path / "a.dat").regret is not None


def test_tables_in_memory(expected):
    pandas = pytest.importorskip("pandas")
    times, arms, rewards = zip(*ROWS, strict=True)
    frame = pandas.DataFrame({"time": map(at, times), "arm": arms, "reward": rewards})
    assert claims(arms, rewards) == claims((np.array(arms), np.float32(rewards))) == expected
    assert claims({"decisions": list(map(str, arms)), "rewards": frame.reward}) == expected
    assert claims(frame.sample(frac=1, random_state=0).set_index("time")) == expected
    found = certify.monitor(frame)
    assert certify.verify(found) == certify.verify(found.data, log=frame[::-1])
    frame.loc[239, "reward"] = 0.5
    with pytest.raises(certify.FalseClaim, match="sha256"):
        certify.verify(found.data, log=frame)


def test_a_table_in_memory_hides_no_time_and_no_gap(expected):
    pandas = pytest.importorskip("pandas")
    times, arms, rewards = zip(*ROWS[::-1], strict=True)
    frame = pandas.DataFrame({"arm": arms, "reward": rewards}, index=list(map(at, times)))
    assert claims(frame.rename_axis("time").set_index("arm", append=True)) == expected
    assert claims(frame, time="index") == claims(frame[::-1]) == expected
    days = np.datetime64("2025-01-01") + np.array(times)
    assert claims({"arm": arms, "reward": rewards, "date": days}) == expected
    for log, message in [
        (frame, "'index' looks like a time"),
        (frame[["arm", "reward", "reward"]], "could be any"),
        ((arms, np.ma.masked_less(rewards, 1)), "reward is missing"),
    ]:
        with pytest.raises(certify.InputError, match=message):
            certify.monitor(log)
    with pytest.raises(certify.InputError, match="must be a name"):
        certify.Monitor().update(pandas.NA, 1)


def test_numbers_that_were_sorted_as_times_are_named():
    log = {"arm": ["A"] * 3, "reward": [1, 1, 1], "day": [30, 31, 1]}
    assert "'day' rises and falls" in certify.monitor(log).notes[0]


def test_no_claim_rests_on_the_order_of_equal_times(tmp_path):
    rise = [(f"2025-01-0{1 + t // 200}", "A", int(t % 200 >= 100)) for t in range(400)]
    assert claims(write_rows(tmp_path / "a.csv", HEADER, rise[::-1])) == (400, [])
    assert claims(tmp_path / "a.csv", time="none")[1]
    rows = [(t // 30, arm, x) for t, arm, x in ROWS]
    first = claims(write_rows(tmp_path / "a.csv", HEADER, rows))
    random.Random(0).shuffle(rows)
    assert first[1] and claims(write_rows(tmp_path / "a.csv", HEADER, rows)) == first


def test_rewards_are_exact(tmp_path):
    tiny = "0." + "0" * 70 + "1"
    rows = [("A", "TRUE")] * 128 + [("A", tiny)] * 32
    (alarm,) = certify.monitor(write_rows(tmp_path / "a.csv", HEADER[1:], rows)).alarms
    assert alarm.since.total == 32 * Fraction(tiny)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\n\narm,reward\nA,1\n\nB,\n", r"a.csv:6: row 2: 'reward': the reward is missing"),
        ("arm,reward\nA,1\nB,NaN\n", r":3: row 2: .* is missing"),
        ("arm,reward\nA,1\n,1\n", r":3: row 2: 'arm': the arm is missing"),
        ("arm,reward\nA,1\nA,1.00000000000000000001\n", r":3: .*outside the range 0..1.*range="),
        ("arm,reward\nA,-1e-400\n", r":2: .*outside the range"),
        ("arm,reward\nA,high\n", r":2: .*not a number"),
        ("arm,reward\nA,1/3\n", r":2: .*write a decimal"),
        ("arm;reward\nA;1.000\n", r":2: .*ambiguous"),
        ("arm,reward\nA,1\nA,0,5\n", r"Line: 3"),
        ('arm,reward,note\nA,1,"open\nA,0,\n', r"cannot be read"),
        (
            "arm,reward,click\nA,1,1\n",
            r"any of the columns 'reward', 'click'; name one with reward=",
        ),
        ("shop,paid\nA,1\n", r"no column for the arm; with arm=, name one of 'shop', 'paid'"),
        ("round,arm,pulled,reward,x1\n1,A,0,0,1\n", "market's log.*certify audit"),
        ("arm,reward\n", "a header, but no rows"),
        ("", "is empty"),
        ("t,arm,reward\n01/02/2025,A,1\n02/01/2025,A,1\n", r":2: .*ambiguous"),
        ("t,arm,reward\n2025-01-02,A,1\nsoon,A,1\n", r":3: .*cannot be read as a time"),
        ("t,arm,reward\n25/01/20,A,1\n25/02/01,A,1\n", r":2: .*ambiguous"),
        ("t,arm,reward\n2025-03-30 00:00:00 GMT,A,1\n2025-03-30 02:00:00 BST,A,1\n", r":3: .*zone"),
        ("seen,arm,reward\n2025-01-03,A,1\n2025-01-02,A,0\n", "'seen' .* backwards.*time="),
        ("timestamp_ms,arm,reward\n9,A,1\n8,A,0\n", "'timestamp_ms' .* backwards"),
        ("t,arm,reward\n12:30,A,1\n", r":2: .*cannot be read as a time"),
        ("t,arm,reward\n1,A,1\n,A,1\n", r":3: .*time is missing.*time= none"),
        ("arm,reward,prob\nA,1,0\n", r":2: .*above 0"),
        ("1:1:0.5 | a\n", r":1: row 1: .*'-1' is outside the range"),
        ("shared | u\n0:-1:0.5 | a\n| b\n", r":1: row 1: 'action': the arm is missing"),
    ],
)
def test_what_cannot_be_read_names_its_place(text, message, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(certify.InputError, match=message):
        certify.monitor(tmp_path / "a.csv")


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.csv.gz", "a.csv", "absent.csv"])
def test_a_file_that_is_not_what_its_name_says(name, tmp_path):
    if name != "absent.csv":
        (tmp_path / name).write_bytes(b"\xff\xfe not a log")
    with pytest.raises(certify.InputError, match=name):
        certify.monitor(tmp_path / name)


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), ("{]", "Malformed JSON, at byte")])
def test_broken_json_lines(text, cause, tmp_path):
    (tmp_path / "a.jsonl").write_text(text)
    with pytest.raises(certify.InputError, match=cause):
        certify.monitor(tmp_path / "a.jsonl")


@pytest.mark.parametrize("log", [5, None, ([1, 2], [1]), ([], []), ([[1]], [[1]]), ([1], [None])])
def test_a_value_that_is_no_log(log):
    with pytest.raises(certify.InputError, match=r"^log"):
        certify.monitor(log)


def test_the_database_reaches_only_its_own_folder(tmp_path):
    other = write_rows(tmp_path / "other.csv", HEADER, ROWS)
    with database("log") as (db, folder):
        with pytest.raises(duckdb.PermissionException):
            db.execute(f"FROM '{other}'")
        settings = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%known_extensions'"
        assert db.execute(settings).fetchall() == [("false",)] * 2
    assert not folder.exists()
