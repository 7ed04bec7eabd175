"""V is exact: on games that have broken other tools, and against an independent method."""

import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_games import rows_of
from reference import stackelberg_value
from support import INSTANCES, instance_of

from certify.games.lp import solver
from certify.jobs.check import check_instance, solve_sse
from certify.jobs.instance.reader import read_instance
from certify.model import job_limits
from certify.model.errors import Undecided

ROUTES = ("pivoting", "floats")


@contextmanager
def solved_by(route):
    """Where the floats find nothing, exact pivoting takes over."""
    solver._small_optimum.cache_clear()
    with patch.object(
        solver, "_estimate", solver._estimate if route == "floats" else lambda _: None
    ):
        yield
    solver._small_optimum.cache_clear()


def value_of(leader, follower, route="pivoting"):
    with solved_by(route):
        instance = instance_of(leader_payoffs=leader, follower_payoffs=follower)
        return solve_sse(instance).certificate.sse.value


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("leader", "follower", "value"),
    [
        ([[2, 4], [1, 3]], [[1, 0], [0, 1]], "7/2"),
        ([[2, 0, 0], [1, 0, 0]], [[0, 2, 5], [0, -1, -4]], "4/3"),
        ([[0, 1, 0], [0, 1, 0]], [[0.1, 0.4, 0.7], [0.7, 0.4, 0.1]], "1"),
        ([[0, 1], [0, 1]], [[0.5, 0.49999999], [1, 0]], "0"),
        ([[0, 1]], [[1, 1]], "1"),
        ([[1, 0], [0, 1]], [[0, 0], [0, 0]], "1"),
        ([[0, 4, 1], [0, 0, 0]], [[0, 1, 4], [4, 0, 3]], "1"),
        ([[0, 0], [1, 0]], [[1, 0], [0.45, 0.55]], "10/11"),
    ],
)
def test_known_values(leader, follower, value, route):
    assert value_of(leader, follower, route) == Fraction(value)


def test_the_security_game():
    instance = read_instance(INSTANCES / "security.yaml")
    assert solve_sse(instance).certificate.sse.value == Fraction(-40354, 31945)


@st.composite
def degenerate_games(draw):
    m, n = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    scale = draw(st.sampled_from([1, -1, 10**40, Fraction(1, 10**40)]))
    nudge = draw(st.sampled_from([0, Fraction(1, 10**12), Fraction(1, 10**30)]))
    entries = st.builds(lambda a, b: scale * (a + b * nudge), st.integers(0, 2), st.integers(-1, 1))
    leader, follower = draw(rows_of(entries, m, n)), draw(rows_of(entries, m, n))
    shape = draw(st.sampled_from(["plain", "zero-sum", "repeated"]))
    if shape == "zero-sum":
        follower = [[-payoff for payoff in row] for row in leader]
    elif shape == "repeated":
        follower = [[*row[:-1], row[0]] for row in [*follower[:-1], follower[0]]]
    return leader, follower


@pytest.mark.parametrize("route", ROUTES)
@given(game=degenerate_games())
def test_degenerate_games_agree_with_vertex_enumeration(route, game):
    assert value_of(*game, route) == stackelberg_value(*game)


def test_a_wide_game():
    leader, follower = np.random.default_rng(0).integers(0, 100, (2, 2, 40)).tolist()
    assert value_of(leader, follower) == stackelberg_value(leader, follower)


def near_ties(size, seed):
    random = np.random.default_rng(seed)
    coarse, fine = random.integers(0, 3, (2, 2, size, size)).astype(object)
    return (coarse + fine * Fraction(1, 10**20)).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_both_routes_agree_on_larger_near_ties(seed):
    leader, follower = near_ties(12, seed)
    leader = [[-payoff for payoff in row] for row in follower] if seed % 2 else leader
    assert value_of(leader, follower, "floats") == value_of(leader, follower, "pivoting")


@pytest.mark.parametrize(
    ("budget", "route"), [("PIVOT_WORK", "pivoting"), ("FLOAT_WORK", "floats")]
)
def test_a_spent_budget_is_undecided_and_never_approximate(monkeypatch, budget, route):
    monkeypatch.setattr(job_limits, budget, 0)
    instance = read_instance(INSTANCES / "toy.yaml")
    with solved_by(route):
        with pytest.raises(Undecided):
            solve_sse(instance)
        certificate = check_instance(instance).certificate
    assert (certificate.verdict, certificate.sse, certificate.bounds) == ("undecided", None, None)


def test_cvxpy_solves_the_toys_three_programs_and_nothing_pivots(monkeypatch):
    import cvxpy

    solved, solve = [], cvxpy.Problem.solve
    monkeypatch.setattr(cvxpy.Problem, "solve", lambda *a, **k: solved.append(solve(*a, **k)))
    monkeypatch.setattr(solver, "solve_by_pivoting", None)
    with solved_by("floats"):
        toy = read_instance(INSTANCES / "toy.yaml")
        assert check_instance(toy, bounds=False).certificate.margin > 0
    assert len(solved) == 3


BESIDE_A_CALLER = """
import cvxpy, certify
from certify.games.lp import solver
solver.solve_by_pivoting = None  # it would hide a refusal by HiGHS
def theirs():
    x = cvxpy.Variable()
    assert cvxpy.Problem(cvxpy.Maximize(x), [x <= 1]).solve(solver=cvxpy.HIGHS, threads=3) == 1
certify.sse(([[2, 4], [1, 3]], [[1, 0], [0, 1]]))
theirs()
certify.sse(([[2, 5], [1, 3]], [[2, 0], [0, 1]]))
theirs()
"""


def test_neither_we_nor_a_caller_of_highs_notice_the_other():
    subprocess.run([sys.executable, "-c", BESIDE_A_CALLER], check=True)
