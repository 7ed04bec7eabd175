"""The falling gap: why two comparisons can prove Δ."""

from fractions import Fraction

from certify.formulas.ucb import bonus, index, mean_after
from certify.kernel.interval import reals
from certify.symbolic import REAL, Claim, Proof, Term, lemma, statement

from .._index import KERNEL, bonus_falls, mean_falls


@lemma("A waiting action's bonus strictly rises", "c² t t′ N")
def waiting_bonus_rises(p: Proof, c2: Term, t: Term, later: Term, count: Term) -> Claim:
    p.given("A later clock", c2 > 0, t > 1, t < later, count >= 1)
    p.falls("Its derivative", lambda clock: -bonus(c2, clock, count, REAL), t, later, strictly=True)
    return p.show("So", bonus(c2, t, count, REAL) < bonus(c2, later, count, REAL))


def _gap_rises_from_a_low_mean() -> bool:
    c2, real = Fraction(1, 100), reals(20)
    first, second = (
        index(mean_after(10, Fraction(1, 2), q, Fraction(9, 10)), c2, 21 + q, 10 + q, real)
        - index(0, c2, 21 + q, 10, real)
        for q in (0, 1)
    )
    return bool(first.upper < second.lower)


@statement(
    "falling-gap",
    "The target's lead falls during the trap",
    source=KERNEL,
)
def falling_gap(p: Proof) -> Claim:
    """I*(q) − J_j(q) strictly falls in q. So the lead at Δ − 1 proves it at every earlier q, and
    bisection finds Δ."""
    n_star, mean, rho, t, c2, rival_mean, count = p.numbers("N* μ* ρ t c² μ_j N_j")
    p.given("The state at the switch", n_star >= 1, count >= 1, t >= n_star + 1, c2 > 0)
    q, later = p.numbers("q q′")
    p.given("The trap pays no more than the mean", rho <= mean, q >= 0, q < later)

    def gap(q: Term) -> Term:
        target = index(mean_after(n_star, mean, q, rho), c2, t + q, n_star + q, REAL)
        return target - index(rival_mean, c2, t + q, count, REAL)

    p.use(mean_falls, n_star, mean, rho, q, later)
    p.use(bonus_falls, c2, t + q, n_star + q, later - q)
    p.use(waiting_bonus_rises, c2, t + q, t + later, count)
    falls = p.show("All three move against the target", gap(later) < gap(q))
    p.example(
        "After a history, ρ ≤ α is not enough. c = 0.1, counts (10, 10), μ* = 0.5 and ρ = 0.9: "
        "the gap rises",
        _gap_rises_from_a_low_mean(),
    )
    return falls
