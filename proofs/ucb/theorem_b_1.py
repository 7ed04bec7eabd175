"""Theorem B.1: dominance on the event E_δ."""

from dataclasses import replace

from certify.formulas.noise import mean_error
from certify.formulas.ucb import index
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    lemma,
    sqrt,
    statement,
)

from .._index import (
    PAPER,
    bonus_rises,
    printed_index,
    quotient_rises,
    root_rises,
)
from ._examples import noisy_toy_is_surely_locked
from ._process import Rounds, follower, is_chosen
from .theorem_4_3 import baited
from .theorem_5_1 import FROZEN_RIVALS

NOISY_EXAMPLE = (
    "The toy game at c = 0.5 with 1000 honeypot rounds: the inequality fails even at σ = 0, but "
    "at σ = 0.001 the box of states at the switch proves Δ ≥ 200"
)


@lemma("Noise moves an index by at most r_δ(N) = R/√N", "c² t R N μ̂ μ")
def near(p: Proof, c2: Term, t: Term, r: Term, count: Term, seen: Term, mean: Term) -> Claim:
    p.given("A played action", c2 > 0, t >= 1, count >= 1)
    p.given("Its observed mean", abs(seen - mean) <= mean_error(r, count, count, REAL))
    true = printed_index(mean, sqrt(c2), t, count)
    observed = index(seen, c2, t, count, REAL)
    return [observed >= true - r / sqrt(count), observed <= true + r / sqrt(count)]


def noisy(p: Proof, ends: str) -> tuple[Rounds, Rounds, Term, Term]:
    """A UCB follower on the event E_δ, the same rounds without their noise, c² and R."""
    (run, c2), (r,), (reward, sums) = follower(p, ends), p.numbers("R"), p.sequences("m M")
    true = replace(run, reward=reward, sum=sums)
    p.given("Without noise the rewards are m(t), and M sums them", run.added_up(sums, reward))

    def within(t: Term) -> Claim:
        def error(k: Term) -> Term:
            return mean_error(r, run.count(t, k), run.count(t, k), REAL)

        return run.each_action(lambda k: abs(run.mean(t, k) - true.mean(t, k)) <= error(k))

    p.given("E_δ holds, where r_δ(N) = R/√N", r >= 0, every(run.start, run.end - 1, within))
    p.instance(equal(r, 0))
    return run, true, c2, r


@statement(
    "theorem-b.1",
    "Dominance under noise",
    source=PAPER,
    errata=(FROZEN_RIVALS,),
)
def noisy_dominance(p: Proof) -> Claim:
    """The target is played, given the rivals' real counts. `box-locked` covers unknown ones."""
    run, true, c2, r = noisy(p, "t₀ s")
    s, j, c = run.end, run.target, sqrt(c2)
    (mean, plays), (best, fewest) = baited(p, true), p.numbers("B_μ N_min")
    rivals = run.each_rival(lambda k: [true.mean(s - 1, k) <= best, run.count(s - 1, k) >= fewest])
    p.given("Bounds on the rivals", fewest >= 1, rivals)
    bound = printed_index(best, c, s, fewest) + r / sqrt(fewest)
    p.given("The printed inequality", printed_index(mean, c, s, plays) - r / sqrt(plays) > bound)
    p.instance(equal(fewest, 1))
    p.use(near, c2, s, r, plays, run.mean(s - 1, j), true.mean(s - 1, j))
    p.show("The target's index is above the bound", run.index(s, j) > bound)
    wins = run.each_rival(lambda k: run.index(s, k) <= bound)
    with p.each("No other is", wins) as k, p.part("A rival"):
        p.given("It is not the target", ~equal(k, j))
        count = run.count(s - 1, k)
        p.use(near, c2, s, r, count, run.mean(s - 1, k), true.mean(s - 1, k))
        p.use(root_rises, fewest, count)
        p.use(quotient_rises, r, r, sqrt(count), sqrt(fewest))
        p.use(bonus_rises, c2, s, s, count, fewest)
        p.show("So", run.index(s, k) <= bound)
    p.example(NOISY_EXAMPLE, noisy_toy_is_surely_locked())
    return is_chosen(p, run, s, wins)
