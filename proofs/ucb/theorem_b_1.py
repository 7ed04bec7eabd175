"""Theorem B.1: dominance on the event E_δ."""

from certify.formulas.noise import mean_error, radius
from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import PAPER, bonus_rises, printed_index, quotient_rises, root_rises
from ._examples import noisy_toy_is_surely_locked
from .theorem_5_1 import FROZEN_RIVALS

NOISY_EXAMPLE = (
    "The toy game at c = 0.5 with 1000 honeypot rounds: the inequality fails even at σ = 0, but "
    "at σ = 0.001 the box of states at the switch proves Δ ≥ 200"
)


@lemma("The kernel's error of a mean is the paper's r_δ(k)", "σ n δ T k")
def error_is_the_papers(
    p: Proof, sigma: Term, n: Term, delta: Term, horizon: Term, k: Term
) -> Claim:
    p.given("The noise", sigma >= 0, n >= 1, horizon >= 1, delta > 0, delta < 1, k >= 1)
    p.show("The logarithm is positive", n * horizon >= 1, 4 * n * horizon / delta > 1)
    error = mean_error(radius(sigma, n, delta, horizon, REAL), k, k, REAL)
    return p.show("So", equal(error, sigma * sqrt(2 * ln(4 * n * horizon / delta) / k)))


def paper_radius(p: Proof, count: Term) -> Term:
    """A symbol R for which r_δ(k) = R/√k, at every k."""
    with p.part("r_δ(k) is R/√k for one R ≥ 0"):
        sigma, n, delta, horizon = p.numbers("σ n δ T")
        p.given("The noise", sigma >= 0, n >= 1, horizon >= 1, delta > 0, delta < 1)
        p.show("The logarithm is positive", n * horizon >= 1, 4 * n * horizon / delta > 1)
        p.use(error_is_the_papers, sigma, n, delta, horizon, count)
        p.show("R is not negative", radius(sigma, n, delta, horizon, REAL) >= 0)
    (result,) = p.numbers("R")
    p.given("Call it R", result >= 0)
    return result


@statement(
    "theorem-b.1",
    "Dominance under noise",
    source=PAPER,
    hypotheses="E_δ holds. μ₀ and B_μ speak of the means without noise, and each rival has at "
    "least N_min plays. The printed inequality holds.",
    conclusion="The target leads at time s. `noise-event` bounds the chance that E_δ fails, and "
    "`box-locked` covers rivals that are played in the honeypot.",
    errata=(FROZEN_RIVALS,),
)
def noisy_dominance(p: Proof) -> None:
    n0, mu0, alpha, tau1, c, s = p.numbers("N₀ μ₀ α τ₁ c s")
    p.given("The target's samples, and the follower", n0 >= 1, tau1 >= 0, c > 0, s >= 2)
    plays = n0 + tau1
    r = paper_radius(p, plays)
    best, fewest, count = p.numbers("B_μ N_min N_j")
    p.given("Any one rival", fewest >= 1, fewest <= count)

    seen, rival_seen = p.numbers("μ̂* μ̂_j")
    p.given(
        "On E_δ the observed means are near the true ones",
        seen >= mean_after(n0, mu0, tau1, alpha) - mean_error(r, plays, plays, REAL),
        rival_seen <= best + mean_error(r, count, count, REAL),
    )
    p.given(
        "The printed inequality",
        printed_index((n0 * mu0 + tau1 * alpha) / plays, c, s, plays) - r / sqrt(plays)
        > printed_index(best, c, s, fewest) + r / sqrt(fewest),
    )
    p.show(
        "The errors are r_δ",
        *(equal(mean_error(r, k, k, REAL), r / sqrt(k)) for k in (plays, count)),
    )
    p.use(root_rises, fewest, count)
    p.use(quotient_rises, r, r, sqrt(count), sqrt(fewest))
    p.use(bonus_rises, c * c, s, s, count, fewest)
    p.show(
        "The target leads",
        index(seen, c * c, s, plays, REAL) > index(rival_seen, c * c, s, count, REAL),
    )
    p.example(NOISY_EXAMPLE, noisy_toy_is_surely_locked())
