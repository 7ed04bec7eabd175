"""Appendix D's programs, solved exactly within a budget of work."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from certify.games.lp.pivoting import solve_by_pivoting
from certify.games.lp.program import Program, Solution
from certify.games.scaled import Integers
from certify.model import job_limits
from certify.model.errors import Undecided
from certify.model.game import Mixture
from certify.model.numbers import as_integers

if TYPE_CHECKING:
    from certify.games.lp.floats import FloatSolution

# Programs of up to this many entries are remembered: a sweep meets the same ones at every point.
_SMALL = 200


@dataclass(frozen=True)
class Answer:
    """A mixture of the rows, and a multiplier for each constraint."""

    mix: Mixture | None  # None if the program is infeasible, or was only ruled out
    multipliers: list[Fraction]


def _normalized(weights: list[Fraction]) -> Mixture:
    numerators, _ = as_integers(weights)
    total = sum(numerators)
    return tuple(Fraction(numerator, total) for numerator in numerators)


def _estimate(program: Program) -> "FloatSolution | None":
    from certify.games.lp.floats import estimate  # cvxpy takes a second to import

    return estimate(program)


@lru_cache(maxsize=1024)
def _small_optimum(*parts: tuple[object, ...]) -> Solution | None:
    hint = _estimate(Program(*(np.array(part, dtype=object) for part in parts)))
    return hint.recovered() if hint else None


class Solver:
    def __init__(self) -> None:
        self.float_work = 0
        self.pivot_work = 0

    def _spend_pivoting(self, work: int) -> None:
        self.pivot_work += work
        if self.pivot_work > job_limits.PIVOT_WORK:
            raise Undecided("floats mislead on this game, and exact pivoting ran out of budget")

    def _solve(
        self, program: Program, is_enough: Callable[[list[Fraction]], bool] | None = None
    ) -> Solution:
        """The optimum, or a rounded primal with no dual if that `is_enough`."""
        self.float_work += program.matrix.size
        if self.float_work > job_limits.FLOAT_WORK:
            raise Undecided("this game needs more large linear programs than the budget allows")
        if program.matrix.size <= _SMALL:
            rows = tuple(map(tuple, program.matrix))
            solution = _small_optimum(rows, tuple(program.bounds), tuple(program.objective))
        else:
            hint = _estimate(program)
            if hint and is_enough and is_enough(rounded := hint.rounded_primal()):
                return Solution(rounded, [])
            solution = hint.recovered() if hint else None
        return solution or solve_by_pivoting(program, self._spend_pivoting)

    def best_mixture(
        self, payoffs: Integers, slacks: Integers, least: int, to_beat: Fraction | None = None
    ) -> Answer:
        """max payoffs·x over the mixtures with x·slacks ≥ 0, solved through its dual.

        The dual lowers the best row's Lagrangian from max(payoffs) by as much as it can. Where
        the program is infeasible it stops below `least`, which is no more than any payoff.
        """
        top = payoffs.max()
        rows, columns = slacks.shape
        drop = np.array([1] + [0] * columns, dtype=object)
        matrix = np.vstack([np.hstack([np.ones((rows, 1), dtype=object), slacks]), drop])
        deepest = 2 * (top - least) + 1

        def rules_out(primal: list[Fraction]) -> bool:
            weights, denominator = as_integers(primal[1:])
            lagrangians = payoffs * denominator + slacks @ np.array(weights, dtype=object)
            return to_beat is not None and Fraction(lagrangians.max(), denominator) <= to_beat

        solution = self._solve(Program(matrix, np.append(top - payoffs, deepest), drop), rules_out)
        is_feasible = solution.dual and solution.primal[0] < deepest
        return Answer(_normalized(solution.dual[:-1]) if is_feasible else None, solution.primal[1:])

    def maximin(self, payoffs: Integers) -> tuple[Mixture, Mixture]:
        """The optimal mixtures of the rows, which maximize, and of the columns."""
        # Every entry well above 0 keeps the program bounded, and well conditioned.
        positive = payoffs + (payoffs.max() - 2 * payoffs.min() + 1)
        rows, columns = (np.ones(size, dtype=object) for size in payoffs.shape)
        solution = self._solve(Program(positive, rows, columns))
        return _normalized(solution.dual), _normalized(solution.primal)

    def best_worst(self, payoffs: Integers, slacks: Integers) -> Mixture | None:
        """The mixture with x·slacks ≥ 0 whose least column of x·payoffs is greatest, if any."""
        rows, columns = payoffs.shape
        # The variables are x and its least payoff. With payoffs above 0, the best x sums to 1.
        positive = payoffs + (payoffs.max() - 2 * payoffs.min() + 1)
        uses = np.hstack([-positive, -slacks, np.ones((rows, 1), dtype=object)]).T
        least = np.array([1] * columns + [0] * (len(uses) - columns), dtype=object)
        bounds = np.array([0] * (len(uses) - 1) + [1], dtype=object)
        objective = np.array([0] * rows + [1], dtype=object)
        program = Program(np.column_stack([uses, least]), bounds, objective)
        if program.matrix.size <= _SMALL:  # a search needs hundreds, and these end sooner so
            solution = solve_by_pivoting(program, self._spend_pivoting)
        else:
            solution = self._solve(program)
        return _normalized(solution.primal[:-1]) if solution.primal[-1] else None
