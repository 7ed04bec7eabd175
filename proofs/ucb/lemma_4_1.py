"""Lemma 4.1: the target's mean after the honeypot."""

from certify.formulas.ucb import mean_after
from certify.symbolic import Proof, equal, statement

from .._index import PAPER


@statement(
    "lemma-4.1",
    "The target's mean after the honeypot",
    source=PAPER,
    hypotheses="The target has N₀ ≥ 1 samples of mean μ₀, and then τ₁ samples that each pay α.",
    conclusion="Its mean is (N₀·μ₀ + τ₁·α)/(N₀ + τ₁). For ε > 0 this is at least α − ε once "
    "τ₁ ≥ N₀·(α − μ₀ − ε)/ε.",
)
def target_mean(p: Proof) -> None:
    n0, mu0, alpha, epsilon = p.numbers("N₀ μ₀ α ε")
    p.given("The target has been played", n0 >= 1)

    with p.induction(
        "A running average follows the formula",
        {"τ₁": 0, "μ": mu0},
        lambda plays, mean: [plays >= 0, equal(mean, mean_after(n0, mu0, plays, alpha))],
    ) as honeypot:
        plays, mean = honeypot.state
        honeypot.to(plays + 1, mean + (alpha - mean) / (n0 + plays + 1))

    long_enough = plays >= n0 * (alpha - mu0 - epsilon) / epsilon
    p.given("The honeypot is long enough", epsilon > 0, long_enough)
    p.show(
        "The mean is within ε of α",
        mean_after(n0, mu0, plays, alpha) >= alpha - epsilon,
        using=[long_enough],
    )
