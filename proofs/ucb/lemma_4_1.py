"""Lemma 4.1: the target's mean after the honeypot."""

from certify.formulas.ucb import mean_after
from certify.symbolic import Claim, Proof, equal, every, implies, statement

from .._index import PAPER
from ._process import bookkeeping


@statement("lemma-4.1", "The target's mean after the honeypot", source=PAPER, coq="lemma_4_1")
def target_mean(p: Proof) -> Claim:
    """The mean is (N₀·μ₀ + τ₁·α)/(N₀ + τ₁), where τ₁ counts only the target's plays."""
    run = bookkeeping(p, "t₀ τ")
    alpha, epsilon = p.numbers("α ε")
    p.given(
        "The honeypot pays α for the target",
        run.start <= run.end,
        run.target_pays(run.reward, alpha),
    )
    j = run.target
    n0, m0 = run.count(run.start, j), run.sum(run.start, j)

    sums = every(
        run.start,
        run.end,
        lambda t: [
            run.count(t, j) >= n0,
            equal(run.sum(t, j), m0 + (run.count(t, j) - n0) * alpha),
        ],
    )
    with p.induct("Each play of the target adds α to its sum", sums) as t:
        grown = run.count(t + 1, j) * alpha
        p.show(
            "It is played or not",
            equal(run.sum(t + 1, j), m0 + grown - n0 * alpha),
            cases=[equal(run.played(t + 1), j)],
        )
    p.show("At the end", sums.at(run.end), n0 >= 1)

    plays, mean = p.let("τ₁", run.count(run.end, j) - n0), run.mean(run.end, j)
    long_enough = plays >= n0 * (alpha - m0 / n0 - epsilon) / epsilon
    return [
        equal(mean, mean_after(n0, m0 / n0, plays, alpha)),
        implies([epsilon > 0, long_enough], mean >= alpha - epsilon),
    ]
