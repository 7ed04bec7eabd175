"""Proposition C.7: a misjudged c, in one round."""

from certify.formulas.ucb import index
from certify.symbolic import REAL, Claim, Proof, Term, ln, sqrt, statement

from .._index import PAPER, bonus_rises, scaled
from ._examples import toy_lock_in


@statement(
    "proposition-c.7",
    "A misjudged c, in one round",
    source=PAPER,
)
def misjudged_c(p: Proof) -> Claim:
    """This covers one round from one state, against any one rival. Another c also changes the
    state, for which see `box-locked` and `range-of-c`."""
    c, guess, kappa, s = p.numbers("c ĉ κ s")
    p.given("The error in c", c > 0, guess > 0, s >= 2, c - guess <= kappa, guess - c <= kappa)
    mean, n_star, rival_mean, count, fewest = p.numbers("μ* N* μ_j N_j N_min")
    p.given("The state, and any rival", n_star >= 1, fewest >= 1, fewest <= count)

    def lead(c: Term) -> Term:
        return index(mean, c * c, s, n_star, REAL) - index(rival_mean, c * c, s, count, REAL)

    def per_c(plays: Term) -> Term:
        return sqrt(ln(s)) / sqrt(plays)

    p.given("The designed margin", lead(guess) > kappa * (per_c(n_star) + per_c(fewest)))
    p.use(scaled, per_c(n_star), guess - c, kappa)
    p.use(scaled, per_c(count), c - guess, kappa)
    p.use(bonus_rises, 1, s, s, count, fewest)
    p.use(scaled, kappa, per_c(count), per_c(fewest))
    leads = p.show("The target still leads", lead(c) > 0)

    p.example(
        "Δ is not monotone in c. The toy game with 1000 honeypot rounds: c = 0.37, 0.392 and 0.393 "
        "give 101, 4 and 904",
        [toy_lock_in(c, 1000) for c in ("0.37", "0.392", "0.393")] == [101, 4, 904],
    )
    return leads
