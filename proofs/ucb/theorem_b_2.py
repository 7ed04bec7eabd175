"""Theorem B.2: the lock-in on the event E_δ."""

from fractions import Fraction

from certify.formulas.noise import mean_error, radius
from certify.formulas.ucb import index, mean_after
from certify.kernel.interval import is_positive
from certify.symbolic import (
    Claim,
    Proof,
    Term,
    equal,
    every,
    lemma,
    smaller,
    sqrt,
    statement,
)

from .._index import PAPER, printed_index
from ._examples import TRAP, noisy_toy_is_surely_locked
from ._process import is_chosen
from .theorem_5_1 import FROZEN_RIVALS
from .theorem_b_1 import NOISY_EXAMPLE, near, noisy


def _toy_leads_on_the_event(q: int) -> bool:
    c2, sigma, delta, mean = Fraction(1, 10_000), Fraction(2, 25), Fraction(1, 20), Fraction(1)
    return is_positive(
        lambda real: (
            index(mean_after(1, mean, q, TRAP[0]), c2, q + 3, q + 1, real)
            - index(0, c2, q + 3, 1, real)
            - sum(mean_error(radius(sigma, 2, delta, 1000, real), k, k, real) for k in (q + 1, 1))
        )
    )


@lemma("The same bounds, from equal counts and sums", "c² t R N′ M′ N M")
def same_bounds(p: Proof, c2: Term, t: Term, r: Term, *numbers: Term) -> Claim:
    later, grown, count, sums = numbers
    p.given("The state", c2 > 0, t >= 1, count >= 1, equal(later, count), equal(grown, sums))
    now, then = (
        (printed_index(m / n, sqrt(c2), t, n), r / sqrt(n)) for n, m in (numbers[:2], numbers[2:])
    )
    return [equal(*pair) for pair in zip(now, then, strict=True)]


@statement(
    "theorem-b.2",
    "The lock-in under noise",
    source=PAPER,
    errata=(FROZEN_RIVALS,),
)
def noisy_lock_in(p: Proof) -> Claim:
    """From the real state at the switch, Δ ≥ min(Q, T − τ). Each q < Q must be tested, since
    this gap need not fall."""
    (run, true, c2, r), (rho,), (last,) = noisy(p, "τ T"), p.numbers("ρ"), p.integers("Q")
    tau, j = run.start, run.target
    p.given("After round τ the target pays ρ", tau <= run.end, run.target_pays(true.reward, rho))

    def state(k: Term, plays: Term) -> tuple[Term, Term]:
        return run.count(tau, k) + plays, true.sum(tau, k) + plays * rho

    def edge(k: Term, plays: Term, q: Term, sign: int) -> Term:
        count, sums = state(k, plays)
        return printed_index(sums / count, sqrt(c2), tau + q + 1, count) + sign * r / sqrt(count)

    def leads(q: Term) -> Claim:
        return run.each_rival(lambda k: edge(j, q, q, -1) > edge(k, 0, q, 1))

    def bound(k: Term, plays: Term, q: Term) -> None:
        t, count = tau + q + 1, run.count(tau + q, k)
        p.at("Its state", true.frozen(rho, q), k)
        p.use(near, c2, t, r, count, run.mean(t - 1, k), true.mean(t - 1, k))
        p.use(same_bounds, c2, t, r, count, true.sum(t - 1, k), *state(k, plays))

    p.given("The printed inequality holds for all q < Q", last >= 0, every(0, last - 1, leads))
    locked = p.let("Δ", smaller(last, run.end - tau))
    so_far = every(0, locked, lambda q: [true.frozen(rho, q), run.locked(q)])
    with p.induct("Only the target is played", so_far) as q:
        t = tau + q + 1
        bound(j, q, q)
        wins = run.each_rival(lambda k: run.index(t, k) < run.index(t, j))
        with p.each("It wins again", wins) as k, p.part("Against a rival"):
            p.given("It is not the target", ~equal(k, j))
            bound(k, 0, q)
            p.at("The printed inequality", leads(q), k)
            p.show("So", run.index(t, k) < run.index(t, j))
        is_chosen(p, run, t, wins)
    p.at("After Δ rounds", so_far, locked)
    p.example(NOISY_EXAMPLE, noisy_toy_is_surely_locked())
    p.example(
        "The toy game at c = 0.01, σ = 0.08, δ = 0.05 and T = 1000 with no honeypot rounds: the "
        "inequality holds at q = 2, fails at 3 and 62, and holds again at 63",
        [_toy_leads_on_the_event(q) for q in (2, 3, 62, 63)] == [True, False, False, True],
    )
    return run.locked(locked)
