"""A sweep writes the same files however it is run: killed, interrupted, on cores or on Dask."""

import signal
import socket
import subprocess
import sys

import pytest
from support import INSTANCES, run

import certify
from certify.lab.sweep import pool as sweep_pool
from certify.lab.sweep.grid import journal_of

POINTS = 12
SWEEP = (
    *("sweep", INSTANCES / "toy.yaml", "--over", "c=0.1..0.4:6", "--over", "follower=ucb,exp3"),
    *("--horizon", "5000", "--seeds", "2", "--measure", "margin,total"),
)
# The command itself, but with a display of progress that sends SIGKILL at the halfway mark.
DOOMED = """
import contextlib, os, signal, certify.cli
def show(stage, done, total):
    if 2 * done == total:
        os.kill(os.getpid(), signal.SIGKILL)
certify.cli.sweep.shown_progress = lambda: contextlib.nullcontext(show)
certify.cli.main()
"""


def files(output):
    return output.read_bytes(), output.with_suffix(".png").read_bytes()


def finished(output):
    journal = journal_of(output)
    return journal.read_text().count("\n") if journal.exists() else 0


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    output = tmp_path_factory.mktemp("undisturbed") / "out.csv"
    assert run(*SWEEP, "-o", output, "--workers", 1).exit_code == 0
    return files(output)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.csv"


@pytest.fixture
def measured(monkeypatch):
    """The points that this process computes."""
    points, measure = [], sweep_pool.measure
    monkeypatch.setattr(sweep_pool, "measure", lambda *a: points.append(a[0]) or measure(*a))
    return points


@pytest.fixture
def interrupted(output, ctrl_c, monkeypatch):
    """The result of a sweep that met Ctrl-C in its fourth point."""
    measure = sweep_pool.measure
    with monkeypatch.context() as patch:
        patch.setattr(
            sweep_pool, "measure", lambda *a: ctrl_c() if finished(output) == 3 else measure(*a)
        )
        return run(*SWEEP, "-o", output, "--workers", 1)


def test_a_sweep_on_two_cores_is_killed_halfway_and_resumed(undisturbed, output, measured):
    command = [sys.executable, "-c", DOOMED, *SWEEP, "-o", output, "--workers", "2"]
    # The workers share the pipes, so this returns only once they too have ended.
    killed = subprocess.run(command, capture_output=True, timeout=300)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert not output.exists()
    assert "6 of them from an earlier run" in run(*SWEEP, "-o", output, "--workers", 1).stdout
    assert len(measured) == POINTS // 2
    assert files(output) == undisturbed
    assert sorted(path.name for path in output.parent.iterdir()) == ["out.csv", "out.png"]


def test_ctrl_c_keeps_the_finished_points_but_not_a_torn_one(
    interrupted, undisturbed, output, measured
):
    assert interrupted.exit_code == 130
    assert "the same command resumes" in interrupted.stderr
    assert not output.exists()
    journal_of(output).write_bytes(journal_of(output).read_bytes()[:-5])
    assert run(*SWEEP, "-o", output, "--workers", 1).exit_code == 0
    assert len(measured) == POINTS - 2
    assert files(output) == undisturbed


def test_the_points_of_another_sweep_are_not_taken_over(interrupted, output, measured):
    other = [str(word).replace("0.1..0.4:6", "0.1") for word in SWEEP]
    assert run(*other, "--seed", 7, "-o", output, "--workers", 1).exit_code == 0
    assert len(measured) == 2


def test_dask_finishes_the_same_sweep(interrupted, undisturbed, output, measured):
    distributed = pytest.importorskip("distributed")
    unmonitored = {
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
    }
    with (
        pytest.importorskip("dask").config.set(unmonitored),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its health page: a free port
        ) as cluster,
    ):
        flags = "-o", output, "--scheduler", cluster.scheduler_address
        assert "leave it out" in run(*SWEEP, *flags, "--workers", 2).stderr
        result = run(*SWEEP, *flags)
        with distributed.Client(cluster, set_as_default=False) as client:
            game, over = INSTANCES / "toy.yaml", {"c": ["0.2"]}
            lent = certify.sweep(game, over, "lock_in", scheduler=client)
            assert (lent.rows[0][1], client.status) == (3525, "running")
    assert "3 of them from an earlier run" in result.stdout, result.output
    assert measured == []
    assert files(output) == undisturbed


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(sweep_pool, "_CONNECT_SECONDS", 0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(*SWEEP, "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach" in result.stderr
