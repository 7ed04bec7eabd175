"""Theorem 4.3: when the target leads at the switch."""

from fractions import Fraction

from certify.formulas.ucb import index, mean_after
from certify.kernel.interval import reals
from certify.kernel.ucb.state import UcbState
from certify.symbolic import (
    REAL,
    Claim,
    Erratum,
    Proof,
    Term,
    equal,
    implies,
    sqrt,
    statement,
)

from .._index import (
    PAPER,
    bonus_rises,
    printed_index,
)
from ._examples import frozen_rival_is_behind
from ._process import Rounds, counts_stay, follower, plays_the_winner
from .lemma_4_1 import target_mean


def _leads_below_the_printed_bound() -> bool:
    c2, means = Fraction(9, 100), (Fraction(1), Fraction(4, 5), Fraction(0))
    target, bound = index(means[0], c2, 10, 6, reals(20)), index(means[1], c2, 10, 1, reals(20))
    return UcbState(c2, 10, (6, 2, 1), means).choice() == 0 and bool(target.upper < bound.lower)


def baited(p: Proof, run: Rounds) -> tuple[Term, Term]:
    """The target's mean and count before the last round, after a honeypot that pays it α."""
    (alpha,), j, tau = p.numbers("α"), run.target, run.end - 1
    pays = run.target_pays(run.reward, alpha, tau)
    p.given("Before round s the honeypot pays α for the target", run.start <= tau, pays)
    sequences = {"r": run.reward, "S": run.sum}
    p.use(counts_stay, {"t": tau, **sequences})
    p.use(target_mean, {"τ": tau, "ε": 1, **sequences})
    first, plays = run.count(run.start, j), run.count(tau, j)
    p.show("The target has been played", first >= 1, plays >= 1)
    return mean_after(first, run.mean(run.start, j), plays - first, alpha), plays


@statement(
    "theorem-4.3",
    "Dominance at the switch",
    source=PAPER,
    errata=(
        Erratum(
            "false",
            '"Only if": the largest mean and the smallest count may belong to different rivals.',
        ),
        Erratum("false", '"τ₁ ≥ min q": a condition that holds at q may fail at a larger q.'),
    ),
    coq="theorem_4_3",
)
def dominance(p: Proof) -> Claim:
    """The printed inequality is enough. The target is played exactly if its index beats each
    rival's own. Both speak only of the round that is tested."""
    run, c2 = follower(p, "t₀ s")
    s, j = run.end, run.target
    mean, plays = baited(p, run)
    own = index(mean, c2, s, plays, REAL)
    p.show("The target's index", equal(run.index(s, j), own))

    def rival(k: Term) -> Term:
        return index(run.mean(s - 1, k), c2, s, run.count(s - 1, k), REAL)

    exactly = plays_the_winner(p, run, s, wins := run.wins(own, rival))
    best, fewest = p.numbers("B_μ N_min")
    printed = [
        fewest >= 1,
        run.each_rival(lambda k: [run.mean(s - 1, k) <= best, run.count(s - 1, k) >= fewest]),
        printed_index(mean, sqrt(c2), s, plays) > printed_index(best, sqrt(c2), s, fewest),
    ]
    with p.part("The paper's condition"):
        p.given("Bounds on the rivals, and the printed inequality", *printed)
        with p.each("The target wins", wins) as k, p.part("Against a rival"):
            p.given("It is not the target", ~equal(k, j))
            p.use(bonus_rises, c2, s, s, run.count(s - 1, k), fewest)
            p.show("Its index is below the bound", rival(k) < own)
        p.show("So", equal(run.played(s), j))

    p.example(
        "c = 0.3, s = 10, means (1, 0.8, 0) and counts (6, 2, 1): the first action leads, but "
        "its index is below the printed bound",
        _leads_below_the_printed_bound(),
    )
    p.example(
        "The toy game at c = 0.5: the condition holds for q = 0..122, and fails at q = 123",
        [frozen_rival_is_behind("0.5", q) for q in range(124)] == [True] * 123 + [False],
    )
    return [*exactly, implies(printed, equal(run.played(s), j))]
