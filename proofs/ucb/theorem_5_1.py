"""Theorem 5.1: the exact length of the lock-in."""

from certify.symbolic import (
    Claim,
    Erratum,
    Proof,
    Term,
    equal,
    every,
    implies,
    lemma,
    statement,
)

from .._index import PAPER
from ._examples import frozen_rival_is_behind, toy_lock_in, toy_switch
from ._process import (
    holds_on,
    plays_the_winner,
    rival_index,
    same_index,
    target_index,
    trap,
)

FROZEN_RIVALS = Erratum(
    "narrow", "It freezes the rivals at t₀, so it is silent once the honeypot has seen one played."
)


@lemma("After q locked rounds the follower compares I*(q) with the J_k(q)", "")
def next_round(p: Proof) -> Claim:
    run, c2, rho = trap(p)
    (q,) = p.integers("q")
    t, j, state = run.start + q + 1, run.target, run.frozen(rho, q)
    p.given("Only the target has been played", q >= 0, t <= run.end, state)

    def compute(k: Term, plays: Term) -> None:
        now, before = ((run.count(s, k), run.sum(s, k)) for s in (t - 1, run.start))
        p.at("Its state", state, k)
        p.use(same_index, c2, t, *now, *before, plays, rho)

    compute(j, q)
    p.show("The target's index", equal(run.index(t, j), target_index(run, c2, rho, q)))
    rivals = run.each_rival(lambda k: equal(run.index(t, k), rival_index(run, c2, k, q)))
    with p.each("A rival's index", rivals) as k, p.part("It has waited"):
        p.given("It is not the target", ~equal(k, j))
        compute(k, 0)
        p.show("So", equal(run.index(t, k), rival_index(run, c2, k, q)))
    return plays_the_winner(p, run, t, holds_on(run, c2, rho, q))


@statement(
    "theorem-5.1", "The exact lock-in", source=PAPER, errata=(FROZEN_RIVALS,), coq="theorem_5_1"
)
def lock_in(p: Proof) -> Claim:
    """From the follower's real state after round τ, Δ is the first q at which I*(q) loses to some
    J_k(q), or T − τ if there is none."""
    run, c2, rho = trap(p)
    (locked,) = p.integers("Δ")
    tau, j = run.start, run.target
    leads = every(0, locked - 1, lambda q: holds_on(run, c2, rho, q))
    p.given("I*(q) beats each J_k(q) for all q < Δ", locked >= 0, tau + locked <= run.end, leads)

    so_far = every(0, locked, lambda q: [run.frozen(rho, q), run.locked(q)])
    with p.induct("Only the target is played", so_far) as q:
        p.use(next_round, {"q": q})
        p.at("It wins again", leads, q)
        p.show("So it is played", equal(run.played(tau + q + 1), j))
    p.at("After Δ rounds", so_far, locked)
    escapes = [tau + locked < run.end, ~holds_on(run, c2, rho, locked)]
    with p.part("The escape"):
        p.given("A rival beats I*(Δ)", *escapes)
        p.use(next_round, {"q": locked})
        p.show("The target is not played", ~equal(run.played(tau + locked + 1), j))

    p.example(
        "The toy game at c = 0.5 with 1000 honeypot rounds: dominance over a frozen rival fails, "
        "but the real counts are (1000, 2), and Δ = 212",
        not frozen_rival_is_behind("0.5", 1000)
        and toy_switch("0.5", 1000).counts == (1000, 2)
        and toy_lock_in("0.5", 1000) == 212,
    )
    return [run.locked(locked), implies(escapes, ~equal(run.played(tau + locked + 1), j))]
