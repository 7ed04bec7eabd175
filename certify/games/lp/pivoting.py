"""The simplex method in integers, for the programs on which floats mislead."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import fmpz

from certify.games.lp.program import Program, Solution
from certify.games.scaled import Integers


def _leaving_row(table: Integers, column: int, basic: list[int]) -> int:
    """The least ratio, and among ties the lowest variable."""
    best, *others = (row for row in range(len(basic)) if table[row, column] > 0)
    for row in others:
        order = table[row, -1] * table[best, column] - table[best, -1] * table[row, column]
        if order < 0 or (order == 0 and basic[row] < basic[best]):
            best = row
    return best


def solve_by_pivoting(program: Program, spend: Callable[[int], None]) -> Solution:
    rows, columns = program.matrix.shape
    constraints = np.column_stack([program.matrix, program.bounds])
    table = np.frompyfunc(fmpz, 1, 1)(np.vstack([constraints, np.append(-program.objective, 0)]))
    free, basic = list(range(columns)), list(range(columns, columns + rows))
    divisor, stalls = fmpz(1), 0
    while improving := [column for column in range(columns) if table[-1, column] < 0]:
        # The steepest column can cycle on a degenerate vertex. Bland's lowest one cannot.
        steepness = free if stalls > rows + columns else table[-1]
        column = min(improving, key=steepness.__getitem__)
        row = _leaving_row(table, column, basic)
        stalls = stalls + 1 if table[row, -1] == 0 else 0
        pivot = table[row, column]
        spend(table.size * (50 + int((pivot.bit_length() / 64) ** 1.5)))
        # With these two entries changed, one rank-one update also swaps the variables.
        down, across = table[:, column].copy(), table[row].copy()
        down[row], across[column] = pivot - divisor, pivot + divisor
        table = (table * pivot - np.outer(down, across)) // divisor
        divisor = pivot
        basic[row], free[column] = free[column], basic[row]

    values = [Fraction(0)] * (columns + rows)
    for row, variable in enumerate(basic):
        if variable < columns:
            values[variable] = Fraction(int(table[row, -1]), int(divisor))
    for column, variable in enumerate(free):
        if variable >= columns:
            values[variable] = Fraction(int(table[-1, column]), int(divisor))
    return Solution(values[:columns], values[columns:])
