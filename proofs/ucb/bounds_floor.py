"""What the steering policy earns: kernel/ucb/floor.py."""

from certify.formulas.bounds import capped_total
from certify.formulas.ucb import index, index_excess, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, every, implies, statement, total, when

from .._index import KERNEL, scaled
from .bounds_indices import width_rises


@statement("bounds-caps", "An action whose index cannot reach the level stops", source=KERNEL)
def caps_hold(p: Proof) -> Claim:
    (free, rounds, cap), (plays,) = p.integers("t₀ T K"), p.sequences("N", whole=True)
    past, before, reward, level, noise, error, c2, high, offset = p.numbers("P μ₀ r z ε E c² c₂² o")
    p.given("Rounds after t₀ are constrained", free <= rounds, free + offset >= 1)
    p.given("The cap covers the plays until then", plays(free) <= cap, past + cap >= 1)
    p.given(
        "The range of c, and the noise in the mean of K plays", c2 > 0, c2 <= high, noise <= error
    )
    mean = mean_after(past, before, cap, reward)

    def is_legal(t: Term) -> Claim:
        seen = index(mean + noise, c2, t + 1 + offset, past + cap, REAL)
        passes_cap = [equal(plays(t), cap), plays(t + 1) > cap]
        return [plays(t + 1) <= plays(t) + 1, implies(passes_cap, seen >= level)]

    p.given("Play K + 1 needs an index of z", every(free, rounds - 1, is_legal))
    excess = index_excess(mean, level, high, rounds + offset, past + cap, REAL)
    p.given("The kernel's test", excess + error < 0)

    capped = every(free, rounds, lambda t: plays(t) <= cap)
    with p.induct("Round by round", capped) as t:
        wider = p.use(width_rises, c2, high, t + 1 + offset, rounds + offset)
        p.use(scaled, 1 / REAL.sqrt(past + cap), wider.lhs, wider.rhs)
    return capped


@statement(
    "bounds-floor",
    "Plays that keep to their caps earn the floor",
    source=KERNEL,
    coq="steered_at_least",
)
def floor(p: Proof) -> Claim:
    (n,), (rate,), (plays, cap, payoff) = p.integers("n"), p.numbers("ν"), p.sequences("N K ℓ")
    p.given("The plays of each action", every(1, n, lambda k: [plays(k) >= 0, plays(k) <= cap(k)]))

    def listed(k: Term) -> Term:
        """What the floor loses for an action, which is listed if it pays less than ν."""
        return when(payoff(k) < rate, capped_total(0, rate, [(cap(k), payoff(k))]), 0)

    def share(k: Term) -> Term:
        return capped_total(plays(k), rate, []) + listed(k)

    shares = every(1, n, lambda k: plays(k) * payoff(k) >= share(k))
    with p.each("Each action earns its share", shares) as k:
        p.show("By the sign of ℓ − ν", shares.at(k), cases=[payoff(k) < rate])
    p.summed("Add the shares", shares)
    rounds, earned = total(1, n, lambda k: plays(k)), total(1, n, lambda k: plays(k) * payoff(k))
    is_full = equal(plays(1), cap(1)) & (payoff(1) < rate)
    return [
        earned >= capped_total(rounds, rate, []) + total(1, n, listed),
        implies(is_full, equal(plays(1) * payoff(1), share(1))),
    ]
