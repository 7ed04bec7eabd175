"""A guard keeps its promise, whatever its learner proposes."""

from fractions import Fraction

from certify.formulas.regret import guard_regret_once
from certify.symbolic import Claim, Proof, Term, equal, lemma, statement

from .._index import KERNEL, scaled


@lemma("One reward moves an entry of D by at most n/(2ε)", "ε n p r")
def one_step(p: Proof, explore: Term, n: Term, chance: Term, reward: Term) -> Claim:
    p.given("Exploring alone gives the chance ε/n", explore > 0, n >= 1, chance * n >= explore)
    p.given("The scaled reward", reward >= 0, reward <= 1)
    p.show("The chance", chance > 0, 1 / chance <= n / explore)
    step, most = (reward - Fraction(1, 2)) / chance, n / (2 * explore)
    p.show("Half of that", step <= 1 / chance / 2, -step <= 1 / chance / 2)
    return [step <= most, -step <= most]


@statement("guard-regret", "What a guard lets its learner regret", source=KERNEL)
def promise(p: Proof) -> Claim:
    (last,) = p.integers("τ")
    explore, n, trip_at, width, regret = p.numbers("ε n b width regret")
    statistic, chance, reward = p.sequences("D p r")
    p.given("The settings", explore > 0, explore <= 1, n >= 1, trip_at >= 0, width > 0)
    p.given("The guard watches rounds 1 to τ", last >= 1, statistic(last - 1) <= trip_at)
    p.given("Round τ", chance(last) * n >= explore, reward(last) >= 0, reward(last) <= 1)
    step = (reward(last) - Fraction(1, 2)) / chance(last)
    p.given(
        "It changes one row of D, whose largest entry moves by at most one step",
        statistic(last) <= statistic(last - 1) + abs(step),
    )
    p.use(one_step, explore, n, chance(last), reward(last))
    most = trip_at + n / (2 * explore)
    p.show("So the statistic ends at most one step above b", statistic(last) <= most)
    p.argue(
        "The leader does not see the draw, so D_ak grows in the mean by the scaled reward of k "
        "less that of the proposal a. For any swap φ, Σ_j D_jφ(j) less the proposals' regret is a "
        "martingale, and τ ≤ T is a stopping time. So their expected `regret` is at most that "
        "bound. The rounds after τ are a fresh swap-hedge's, whose promise is added.",
        regret <= most,
    )
    p.show("The factor", (1 - explore) * width >= 0)
    p.use(scaled, (1 - explore) * width, regret, most)
    promised = guard_regret_once(n, explore, trip_at, width)
    p.show("In the rewards' own units", equal(promised, (1 - explore) * width * most))
    return (1 - explore) * width * regret <= promised
