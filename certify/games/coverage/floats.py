"""Linear programs over coverages, in floats. Their size is linear in the targets."""

from fractions import Fraction

import numpy as np
from scipy import sparse

from certify.games.lp.minimax import LARGEST, solved
from certify.games.scaled import Floats
from certify.model.game import Mixture


def under(payoffs: Floats, coverage: Floats) -> Floats:
    """What each target pays, where `payoffs` has the rows covered and uncovered."""
    return np.asarray(payoffs[1] + coverage * (payoffs[0] - payoffs[1]))


def under_answers(payoffs: Floats, chances: Floats, resources: int) -> Floats:
    """Row g has what each target pays, if g has its chance and the rest is spread evenly."""
    paid = under(payoffs, (resources - chances[:, None]) / (len(chances) - 1))
    np.fill_diagonal(paid, under(payoffs, chances))
    return paid


def with_chance(coverage: Floats, target: int, chance: float) -> Floats:
    """The other targets make up for the change, each by the room that it has."""
    freed, others = coverage[target] - chance, np.arange(len(coverage)) != target
    room = (1 - coverage if freed > 0 else coverage) * others
    return np.where(others, coverage + freed * room / (room.sum() or 1), chance)


def short_coverage(chances: Floats, resources: int, parts: int) -> Mixture:
    """A near coverage in multiples of 1/parts."""
    shares = [round(chance * parts) for chance in np.clip(chances, 0, 1).tolist()]
    missing = resources * parts - sum(shares)
    for target in np.argsort(abs(chances - 1 / 2), kind="stable").tolist():
        step = min(max(missing, -shares[target]), parts - shares[target])
        shares[target], missing = shares[target] + step, missing - step
    return tuple(Fraction(share, parts) for share in shares)


def safest_coverage(
    losses: Floats, resources: int, cost: Floats, target: int = 0, shared: Floats | None = None
) -> tuple[float, Floats]:
    """The coverage c that makes cost·c plus the worst target's loss least, after that sum.

    Each loss has two rows. `shared` has two rows too, and adds to it by the cover of `target`.
    """
    n = losses.shape[1]
    extra = np.zeros_like(losses) if shared is None else shared
    through_target = (extra[0] - extra[1], (np.arange(n), np.full(n, target)))
    slopes = sparse.diags(losses[0] - losses[1]) + sparse.coo_array(through_target, shape=(n, n))
    found = solved(
        np.append(cost, 1),
        A_ub=sparse.hstack([slopes, -np.ones((n, 1))]),
        b_ub=-losses[1] - extra[1],
        A_eq=[np.append(np.ones(n), 0)],
        b_eq=[resources],
        bounds=[(0, 1)] * n + [(-LARGEST, None)],
    )
    coverage = np.full(n, resources / n) if found is None else found[:n]
    worst = (under(losses, coverage) + under(extra, coverage[target])).max()
    return float(cost @ coverage + worst), coverage
