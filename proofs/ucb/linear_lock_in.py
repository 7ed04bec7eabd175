"""Section 6's "Δ = Θ(T) with τ = O(√(T ln T))"."""

from certify.formulas.ucb import bonus, index, mean_after
from certify.symbolic import REAL, Claim, Erratum, Proof, Term, equal, lemma, ln, statement

from .._index import PAPER, bonus_rises, index_above_mean, mean_falls
from ._examples import toy_lock_in


@lemma("A bonus that reaches d needs few plays", "c² t N d")
def few_plays(p: Proof, c2: Term, t: Term, count: Term, d: Term) -> Claim:
    p.given("A played action", c2 > 0, t >= 1, count >= 1, d > 0)
    reaches = bonus(c2, t, count, REAL) >= d
    p.given("Its bonus", reaches)
    return p.show("Square it", count * d * d <= c2 * ln(t), using=[reaches])


@lemma("Few plays give a bonus of at least d", "c² t N d")
def large_bonus(p: Proof, c2: Term, t: Term, count: Term, d: Term) -> Claim:
    few = count * d * d <= c2 * ln(t)
    p.given("A played action", c2 > 0, t >= 1, count >= 1, d > 0, few)
    return p.show("Take the root", bonus(c2, t, count, REAL) >= d, using=[few])


@lemma("Many plays give a bonus below d", "c² t N d")
def small_bonus(p: Proof, c2: Term, t: Term, count: Term, d: Term) -> Claim:
    many = count * d * d > c2 * ln(t)
    p.given("A played action", c2 > 0, t >= 1, count >= 1, d > 0, many)
    return p.show("Take the root", bonus(c2, t, count, REAL) < d, using=[many])


@statement(
    "linear-lock-in",
    "A short honeypot cannot buy a lock-in of Θ(T)",
    source=PAPER,
    hypotheses="There is no noise and no history, c > 0 is fixed, and ρ < α. Under the honeypot "
    "some rival pays β < α.",
    conclusion="The lock-in is over once q ≥ N*, ln t ≥ ln τ + (α − β)²/c² and "
    "N* + q > 4c²·ln t/(α − ρ)², where t = τ + q + 1. So Δ = O(τ + ln T). A gain of Θ(T) needs "
    "another leader, such as the one that earns the floor.",
    errata=(
        Erratum(
            "vacuous",
            "For a fixed c and ρ < α, no τ = O(√(T ln T)) gives Δ = Θ(T): a rival's bonus "
            "overtakes the target's mean.",
        ),
    ),
)
def lock_in_ends(p: Proof) -> None:
    c2, alpha, beta, rho, tau, n_star, count = p.numbers("c² α β ρ τ N* N_j")
    p.given("The attack", c2 > 0, beta < alpha, rho < alpha, tau >= 1, n_star >= 1, count >= 1)
    lead = alpha - beta
    seldom = (count - 1) * lead * lead <= c2 * ln(tau)

    with p.part("A rival that was played only in the opening"):
        p.given("It has one play", equal(count, 1))
        p.show("Its count is small", seldom, using=[equal(count, 1)])
    with p.part("A rival that was last played in round s of the honeypot"):
        s, own = p.numbers("s N")
        p.given("The counts in that round", count >= 2, own >= 1, s >= 1, s <= tau)
        p.given("It led", index(beta, c2, s, count - 1, REAL) >= index(alpha, c2, s, own, REAL))
        p.use(index_above_mean, alpha, c2, s, own)
        p.use(bonus_rises, c2, s, tau, count - 1, count - 1)
        p.use(few_plays, c2, tau, count - 1, lead)
        p.show("Its count is small", seldom)
    p.given("By those two cases", seldom)

    q, t = p.numbers("q t")
    p.given("The trap has gone on", q >= n_star, t >= tau, c2 * ln(t) >= c2 * ln(tau) + lead * lead)
    p.use(large_bonus, c2, t, count, lead)
    half = (alpha - rho) / 2
    p.given("The target has many plays", (n_star + q) * half * half > c2 * ln(t))
    p.use(small_bonus, c2, t, n_star + q, half)
    p.use(mean_falls, n_star, alpha, rho, n_star, q)
    target = index(mean_after(n_star, alpha, q, rho), c2, t, n_star + q, REAL)
    rival = index(beta, c2, t, count, REAL)
    p.show("α lies between the two indices", target < alpha, alpha <= rival)
    p.argue("Since N* ≤ τ and t ≤ T, some q = O(τ + ln T) meets all three conditions.")

    p.example(
        "The toy game at c = 0.1 with 1000 honeypot rounds: Δ = 624,023,862 at T = 10¹² and 10¹⁸",
        toy_lock_in("0.1", 1000, 10**12) == toy_lock_in("0.1", 1000, 10**18) == 624_023_862,
    )
