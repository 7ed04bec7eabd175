"""Proposition C.5: what a negative average in an experiment refutes."""

from certify.formulas.attack import margin, prefix_total
from certify.symbolic import Claim, Erratum, Proof, Term, lemma, statement

from .._index import PAPER
from ._examples import HORIZON, VALUE, toy_margin, toy_reverting_total


@lemma("A seed with a positive margin gains", "G Δ L* V τ H_min")
def seed_gains(
    p: Proof, total: Term, locked: Term, l_star: Term, value: Term, tau: Term, h_min: Term
) -> Claim:
    p.given("Its total, by Theorem 6.1", total >= prefix_total(locked, l_star, tau, h_min))
    p.given("Its margin", margin(locked, l_star, value, tau, h_min) > 0)
    return p.show("So", total - (tau + locked) * value > 0)


def _gain_of_a_seed(p: Proof, names: str) -> Term:
    total, locked, l_star, value, tau, h_min = seed = p.numbers(names)
    p.given(
        "A seed meets the conditions",
        total >= prefix_total(locked, l_star, tau, h_min),
        margin(locked, l_star, value, tau, h_min) > 0,
    )
    return p.use(seed_gains, *seed).lhs


@statement(
    "proposition-c.5",
    "What a negative average refutes",
    source=PAPER,
    hypotheses="Each of S ≥ 1 seeds is scored by its total over rounds 1..τ + Δ, less (τ + Δ)·V.",
    conclusion="If every seed has a positive margin, the average score is positive. So an average "
    "of 0 or less shows that some seed's margin is not.",
    errata=(
        Erratum(
            "false",
            "It rests on Theorem 6.1: over all T rounds the difference can be negative although "
            "all three conditions hold.",
        ),
    ),
)
def falsification(p: Proof) -> None:
    first = _gain_of_a_seed(p, "G₁ Δ₁ L₁ V₁ τ₁ H₁")
    with p.induction(
        "The scores have a positive sum",
        {"S": 1, "sum": first},
        lambda seeds, scores: [seeds >= 1, scores > 0],
    ) as experiment:
        seeds, scores = experiment.state
        experiment.to(seeds + 1, scores + _gain_of_a_seed(p, "G Δ L* V τ H_min"))
    p.show("So the average is positive", scores / seeds > 0)

    p.example(
        "The toy game at c = 0.2 with no honeypot rounds and T = 200,000: L* > V and the margin is "
        "positive, but the reverting leader's 308 is below T·V, and below half of it",
        VALUE < 1
        and toy_margin("0.2", 0) > 0
        and toy_reverting_total("0.2", 0) < HORIZON * VALUE / 2,
    )
    p.argue("Half of T·V is the simulated baseline: x_SSE pays both actions ½, so UCB alternates.")
