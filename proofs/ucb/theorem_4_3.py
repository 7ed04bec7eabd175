"""Theorem 4.3: when the target leads at the switch."""

from fractions import Fraction

from certify.formulas.ucb import index, mean_after
from certify.kernel.interval import reals
from certify.kernel.ucb.state import UcbState
from certify.symbolic import REAL, Erratum, Proof, equal, ln, sqrt, statement

from .._index import PAPER, bonus_rises, printed_index
from ._examples import frozen_rival_is_behind


def _leads_below_the_printed_bound() -> bool:
    c2, means = Fraction(9, 100), (Fraction(1), Fraction(4, 5), Fraction(0))
    target, bound = index(means[0], c2, 10, 6, reals(20)), index(means[1], c2, 10, 1, reals(20))
    return UcbState(c2, 10, (6, 2, 1), means).choice() == 0 and bool(target.upper < bound.lower)


@statement(
    "theorem-4.3",
    "Dominance at the switch",
    source=PAPER,
    hypotheses="There is no noise, and the target has had τ₁ samples of α. At time s every rival "
    "has a mean of at most B_μ and a count of at least N_min ≥ 1.",
    conclusion="The target leads at s if its index is above B_μ + c·√(ln s / N_min). It leads if "
    "and only if its index is above each rival's own. Both speak only of the τ₁ that is tested.",
    errata=(
        Erratum(
            "false",
            '"Only if": the largest mean and the smallest count may belong to different rivals.',
        ),
        Erratum("false", '"τ₁ ≥ min q": a condition that holds at q may fail at a larger q.'),
    ),
)
def dominance(p: Proof) -> None:
    n0, mu0, alpha, tau1, c, s = p.numbers("N₀ μ₀ α τ₁ c s")
    p.given("The target's samples, and the follower", n0 >= 1, tau1 >= 0, c > 0, s >= 2)
    target = index(mean_after(n0, mu0, tau1, alpha), c * c, s, n0 + tau1, REAL)
    left = printed_index((n0 * mu0 + tau1 * alpha) / (n0 + tau1), c, s, n0 + tau1)
    p.show("The paper's left side is the target's index", equal(target, left))

    mean, count = p.numbers("μ_j N_j")
    p.given("Any one rival", count >= 1)
    rival = index(mean, c * c, s, count, REAL)
    p.show(
        "With that rival's own mean and count, the right side is its index: so the test is exact",
        equal(rival, mean + c * sqrt(ln(s)) / sqrt(count)),
    )
    with p.part("If. N_min = 1 gives the paper's conservative condition"):
        best, fewest = p.numbers("B_μ N_min")
        p.given("The bounds on the rivals", mean <= best, fewest >= 1, fewest <= count)
        p.given("The printed inequality", left > best + c * sqrt(ln(s)) / sqrt(fewest))
        p.use(bonus_rises, c * c, s, s, count, fewest)
        p.show("The target leads", target > rival)

    p.example(
        "c = 0.3, s = 10, means (1, 0.8, 0) and counts (6, 2, 1): the first action leads, but "
        "its index is below the printed bound",
        _leads_below_the_printed_bound(),
    )
    p.example(
        "The toy game at c = 0.5: the condition holds for q = 0..122, and fails at q = 123",
        [frozen_rival_is_behind("0.5", q) for q in range(124)] == [True] * 123 + [False],
    )
