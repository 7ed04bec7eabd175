"""Solve a program in floats with cvxpy, and recover the exact vertex that the floats point to."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction

import cvxpy
import numpy as np
from flint import fmpz_mat
from scipy.linalg import qr

from certify.games.lp.program import Program, Solution
from certify.games.scaled import Floats, Integers
from certify.model import limits
from certify.model.errors import Undecided

_TOLERANCE = 1e-9


def _power_of_two(values: Integers) -> int:
    return 1 << int(max(values.max(), -values.min())).bit_length()


def _vertex(
    matrix: Integers, scaled: Floats, bounds: Integers, tight: Floats, support: Floats
) -> tuple[Integers, int] | None:
    """Numerators and denominator of the y ≥ 0 on `support` that makes the `tight` rows equal."""
    rows, columns = np.flatnonzero(tight), np.flatnonzero(support)
    vertex = np.zeros(len(support), dtype=object)
    if len(rows) < len(columns):
        return None
    if not len(columns):
        return (vertex, 1) if (bounds >= 0).all() else None
    if len(rows) > len(columns):
        independent = qr(scaled[np.ix_(rows, columns)].T, mode="r", pivoting=True)[1]
        rows = rows[independent[: len(columns)]]
    square = matrix[np.ix_(rows, columns)]
    if len(columns) * _power_of_two(square).bit_length() > limits.WITNESS_DIGITS * 3:
        raise Undecided(f"an exact witness may need more than {limits.WITNESS_DIGITS:,} digits")
    try:
        solved = fmpz_mat(square.tolist()).solve(fmpz_mat(bounds[rows, None].tolist()))
    except ZeroDivisionError:
        return None
    numerators, denominator = solved.numer_denom()
    vertex[columns] = [int(entry) for entry in numerators.entries()]
    used = matrix[:, columns] @ vertex[columns]
    is_feasible = (vertex >= 0).all() and (used <= bounds * int(denominator)).all()
    return (vertex, int(denominator)) if is_feasible else None


@dataclass(frozen=True)
class FloatSolution:
    """A float solution of the program, scaled by powers of two. It is only a hint."""

    program: Program
    matrix: Floats
    slack: Floats
    reduced_cost: Floats
    primal: Floats
    dual: Floats
    primal_scales: list[Fraction]

    def rounded_primal(self) -> list[Fraction]:
        steps = np.maximum(np.round(self.primal * 2.0**36), 0)
        return [
            int(step) * scale / 2**36 for step, scale in zip(steps, self.primal_scales, strict=True)
        ]

    def recovered(self) -> Solution | None:
        """The exact optimum, if the floats found its support."""
        matrix, bounds, objective = self.program.matrix, self.program.bounds, self.program.objective
        primal = _vertex(
            matrix, self.matrix, bounds, self.slack < _TOLERANCE, self.primal > _TOLERANCE
        )
        dual = primal and _vertex(
            -matrix.T,
            self.matrix.T,
            -objective,
            self.reduced_cost < _TOLERANCE,
            self.dual > _TOLERANCE,
        )
        if (
            not primal
            or not dual
            or objective @ primal[0] * dual[1] != bounds @ dual[0] * primal[1]
        ):
            return None
        return Solution(
            *([Fraction(top, bottom) for top in tops] for tops, bottom in (primal, dual))
        )


def estimate(program: Program) -> FloatSolution | None:
    sizes = np.array([_power_of_two(column) for column in program.matrix.T], dtype=object)
    bound_size = _power_of_two(program.bounds)
    weights = program.objective * (sizes.max() // sizes)
    matrix = (program.matrix / sizes).astype(float)
    bounds = (program.bounds / bound_size).astype(float)
    objective = (weights / _power_of_two(weights)).astype(float)

    y = cvxpy.Variable(len(objective), nonneg=True)
    constraint = matrix @ y <= bounds
    try:
        # HiGHS fixes its number of threads once for each thread that calls it, and refuses any
        # other number later. A thread of our own keeps us and our caller apart.
        with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(1) as own:
            problem = cvxpy.Problem(cvxpy.Maximize(objective @ y), [constraint])
            own.submit(problem.solve, solver=cvxpy.HIGHS, presolve="off", threads=1).result()
    except (cvxpy.SolverError, ValueError):
        return None
    primal, dual = y.value, constraint.dual_value
    if primal is None or dual is None or not np.isfinite([*primal, *dual]).all():
        return None
    scales = [Fraction(bound_size, size) for size in sizes]
    slack, reduced_cost = bounds - matrix @ primal, dual @ matrix - objective
    return FloatSolution(program, matrix, slack, reduced_cost, primal, dual, scales)
