"""Section 6's "Δ = Θ(T) with τ = O(√(T ln T))"."""

from dataclasses import replace

from certify.formulas.ucb import bonus, index, mean_after
from certify.symbolic import (
    REAL,
    Claim,
    Erratum,
    Proof,
    Term,
    equal,
    every,
    exp,
    lemma,
    ln,
    statement,
)

from .._index import PAPER, bonus_rises, index_above_mean, mean_falls, scaled
from ._examples import toy_lock_in
from ._process import follower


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


@lemma("A rival that pays less is played only while its count is small", "c² t τ α β N N_k")
def seldom_played(p: Proof, c2: Term, t: Term, tau: Term, *numbers: Term) -> Claim:
    alpha, beta, own, count = numbers
    p.given("A round of the honeypot", c2 > 0, t >= 1, t <= tau, own >= 1, count >= 1, beta < alpha)
    p.given("The rival leads", index(beta, c2, t, count, REAL) >= index(alpha, c2, t, own, REAL))
    p.use(index_above_mean, alpha, c2, t, own)
    p.use(bonus_rises, c2, t, tau, count, count)
    return p.use(few_plays, c2, tau, count, alpha - beta)


@lemma("By then ln t has grown by d²/c²", "c² τ q d")
def late_enough(p: Proof, c2: Term, tau: Term, q: Term, d: Term) -> Claim:
    factor = exp(d * d / c2)
    p.given("The rounds", c2 > 0, tau >= 1, q >= tau * factor)
    p.use(scaled, tau, 1, factor)
    p.ln_product(tau, factor)
    p.use(scaled, c2, ln(tau) + d * d / c2, ln(tau + q + 1))
    return [q >= tau, c2 * ln(tau + q + 1) >= c2 * ln(tau) + d * d]


@lemma("Plays that are many at the horizon are many before it", "c² t T N q d")
def many_plays(p: Proof, c2: Term, t: Term, horizon: Term, count: Term, q: Term, d: Term) -> Claim:
    many = q > 4 * c2 * ln(horizon) / (d * d)
    p.given("The rounds", c2 > 0, t >= 1, t <= horizon, count >= 0, d > 0, many)
    p.use(scaled, c2, ln(t), ln(horizon))
    return (count + q) * d * d / 4 > c2 * ln(t)


@statement(
    "linear-lock-in",
    "A short honeypot cannot buy a lock-in of Θ(T)",
    source=PAPER,
    errata=(
        Erratum(
            "vacuous",
            "For a fixed c and ρ < α, no τ = O(√(T ln T)) gives Δ = Θ(T): a rival's bonus "
            "overtakes the target's mean.",
        ),
    ),
)
def lock_in_ends(p: Proof) -> Claim:
    """If some rival pays β < α in the honeypot, the target's index is behind once
    q ≥ τ·exp((α − β)²/c²) and q > 4c²·ln T/(α − ρ)². So Δ = O(τ + ln T)."""
    (run, c2), (k, q), (alpha, beta, rho) = (
        follower(p, "t₀ τ"),
        p.integers("k q"),
        p.numbers("α β ρ"),
    )
    tau, j, lead = run.end, run.target, alpha - beta

    def means(t: Term) -> Claim:
        return [equal(run.sum(t, a), run.count(t, a) * pay) for a, pay in ((j, alpha), (k, beta))]

    p.given("A rival", k >= 1, k <= run.actions, ~equal(k, j), beta < alpha, rho < alpha)
    p.given(
        "The state after the opening",
        run.start <= tau,
        run.count(run.start, j) <= run.start,
        equal(run.count(run.start, k), 1),
        *means(run.start),
    )
    pays = replace(run, target=k).target_pays(run.reward, beta)
    p.given("The honeypot pays α and β", run.target_pays(run.reward, alpha), pays)

    def seldom(t: Term) -> Claim:
        return (run.count(t, k) - 1) * lead * lead <= c2 * ln(tau)

    def holds(t: Term) -> Claim:
        return [
            run.count(t, j) >= 1,
            run.count(t, j) <= t,
            run.count(t, k) >= 1,
            *means(t),
            seldom(t),
        ]

    p.use(scaled, lead * lead, run.count(run.start, k), 1)
    with p.induct(
        "The means stay, and the rival is seldom played", every(run.start, tau, holds)
    ) as t:
        p.show(
            "Each is played or not",
            *means(t + 1),
            cases=[equal(run.played(t + 1), a) for a in (j, k)],
        )
        with p.part("The rival is played"):
            p.given("Suppose so", equal(run.played(t + 1), k))
            p.show("The means", equal(run.mean(t, j), alpha), equal(run.mean(t, k), beta))
            p.show("It leads", run.index(t + 1, k) >= run.index(t + 1, j))
            p.use(seldom_played, c2, t + 1, tau, alpha, beta, run.count(t, j), run.count(t, k))
            p.use(scaled, lead * lead, run.count(t + 1, k), run.count(t, k) + 1)
            p.show("So", seldom(t + 1))
        with p.part("It is not"):
            p.given("Suppose so", ~equal(run.played(t + 1), k))
            p.use(scaled, lead * lead, run.count(t + 1, k), run.count(t, k))
            p.show("So", seldom(t + 1))
    p.show("At the switch", *holds(tau))

    t, own, count, half = tau + q + 1, run.count(tau, j), run.count(tau, k), (alpha - rho) / 2
    (horizon,) = p.integers("T")
    p.given("The trap has gone on", t <= horizon, q >= tau * exp(lead * lead / c2))
    p.given("The target has many plays", q > 4 * c2 * ln(horizon) / (alpha - rho) ** 2)
    p.instance(equal(q, 300), equal(horizon, 400), equal(k, 2), equal(alpha, 2), equal(rho, 0))
    p.use(late_enough, c2, tau, q, lead)
    p.use(many_plays, c2, t, horizon, own, q, alpha - rho)
    p.use(large_bonus, c2, t, count, lead)
    p.use(small_bonus, c2, t, own + q, half)
    p.use(mean_falls, own, alpha, rho, own, q)
    target = index(mean_after(own, alpha, q, rho), c2, t, own + q, REAL)
    rival = index(beta, c2, t, count, REAL)
    p.show("α lies between the two indices", target < alpha, alpha <= rival)
    p.example(
        "The toy game at c = 0.1 with 1000 honeypot rounds: Δ = 624,023,862 at T = 10¹² and 10¹⁸",
        toy_lock_in("0.1", 1000, 10**12) == toy_lock_in("0.1", 1000, 10**18) == 624_023_862,
    )
    return [*means(tau), target < rival]
