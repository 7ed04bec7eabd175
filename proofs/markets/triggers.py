"""The second paper's pathwise results: what a grim trigger bounds on any one path of play."""

from fractions import Fraction

from certify.formulas.grim_trigger import allowance, excess_after, lower_index, upper_index
from certify.kernel.interval import reals
from certify.symbolic import REAL, Erratum, Proof, Term, equal, ln, sqrt, statement

SOURCE = "Strategic Linear Contextual Bandits"
GOOD_EVENT = "G holds: each arm's noise sums to at most W(n) = 2√(n ln T) in size after n pulls."


def _allowance(p: Proof) -> tuple[Term, Term, Term]:
    """n, T and W(n)."""
    n, horizon = p.numbers("n T")
    p.given("The arm has been pulled", n >= 1, horizon >= 2)
    width = allowance(n, horizon, REAL)
    p.show("The allowance is W(n)", width >= 0, equal(width * width, 4 * n * ln(horizon)))
    return n, horizon, width


def _ggtm_sums(p: Proof) -> list[Term]:
    with p.induction(
        "The excess is the lies less the noise",
        {"D": 0, "lies": 0, "noise": 0},
        lambda excess, lies, noise: [equal(excess, lies - noise)],
    ) as pulls:
        excess, lies, noise = pulls.state
        v, mu, eta = p.numbers("v μ η")
        pulls.to(excess_after(excess, v, mu + eta), lies + v - mu, noise + eta)
    return pulls.state


def _removing_pull_breaks_the_bound() -> bool:
    def width(pulls: int) -> tuple[Fraction, Fraction]:
        interval = allowance(pulls, 100, reals(20))
        return interval.lower, interval.upper

    excess = noise = Fraction(0)
    for n, reward in enumerate([Fraction(1, 2)] * 73 + [Fraction(0)], 1):
        excess, noise = excess_after(excess, 1, reward), noise + reward
        if noise > width(n)[0] or (n < 74 and excess > width(n)[0]):
            return False
    return excess > width(74)[1] and 2 * width(74)[1] < 74


@statement(
    "contextual-lemma-d.1",
    "GGTM bounds an arm's lies",
    source=SOURCE,
    hypotheses=f"{GOOD_EVENT} No one report overstates by more than b.",
    conclusion="An arm that passed its last test has Σ(v − μ) ≤ 2W(n). With the pull that removes "
    "it, the bound is 2W(n) + b.",
    errata=(Erratum("false", "The proofs apply the bound 2W(n) to the removing pull as well."),),
)
def lies_are_bounded(p: Proof) -> None:
    n, horizon, width = _allowance(p)
    excess, lies, noise = _ggtm_sums(p)
    p.given("G holds, and the arm passed its test", noise <= width, excess <= width)
    p.show("Its lies are within twice the allowance", lies <= 2 * width)
    last, b = p.numbers("last b")
    p.given("One more pull overstates by at most b", last <= b)
    later = allowance(n + 1, horizon, REAL)
    p.show("The allowance only grows", sqrt(n) <= sqrt(n + 1), width <= later)
    p.show("So the removing pull adds at most b", lies + last <= 2 * later + b)
    p.example(
        "T = 100, μ = 0 and v = 1, with 73 rewards of ½ and then 0: G holds, the arm is removed "
        "at pull 74, and its lies sum to 74 > 2W(74)",
        _removing_pull_breaks_the_bound(),
    )


@statement(
    "contextual-lemma-d.2",
    "GGTM keeps a truthful arm",
    source=SOURCE,
    hypotheses=f"{GOOD_EVENT} The arm has reported v = μ at each of its pulls.",
    conclusion="Its trigger does not fire.",
)
def truthful_arm_stays(p: Proof) -> None:
    width = _allowance(p)[2]
    excess, lies, noise = _ggtm_sums(p)
    p.given("G holds, and the arm is truthful", noise >= -width, equal(lies, 0))
    p.show("Its excess is within the allowance", excess <= width)


@statement(
    "contextual-lemma-d.3",
    "GGTM's regret while the best arm is active",
    source=SOURCE,
    hypotheses=f"{GOOD_EVENT} Every report has μ ≤ v ≤ μ + b (Assumption 1).",
    conclusion="The regret of the rounds whose best arm is active is at most 4√(K·T·ln T) + K·b. "
    "The constants are reconstructed.",
)
def regret_from_lies(p: Proof) -> None:
    with (
        p.part("One arm's share of that regret"),
        p.induction(
            "It is at most the arm's lies",
            {"regret": 0, "lies": 0},
            lambda regret, lies: [regret <= lies],
        ) as rounds,
    ):
        regret, lies = rounds.state
        v, mu, v_best, mu_best, cost = p.numbers("v μ v* μ* cost")
        p.given("Nobody under-reports", v >= mu, v_best >= mu_best)
        p.given(
            "A pull costs μ* − μ, and then v* ≤ v, if the best arm is active; else it counts 0",
            cost * (cost - (mu_best - mu)) <= 0,
            cost * (v_best - v) <= 0,
        )
        p.show("Either way", cost <= v - mu, cases=[cost > 0], using=[v >= mu, v_best >= mu_best])
        rounds.to(regret + cost, lies + v - mu)

    arms, horizon, b = p.numbers("K T b")
    p.given("There is a market", arms >= 1, horizon >= 2, b >= 0)
    even = sqrt(horizon / arms)

    def bound(count: Term, pulls: Term) -> Term:
        return 2 * sqrt(ln(horizon)) * (pulls / even + count * even) + count * b

    with p.induction(
        "Each √n lies under the tangent at T/K",
        {"k": 0, "pulls": 0, "R": 0},
        lambda count, pulls, total: [total <= bound(count, pulls)],
    ) as summing:
        count, pulls, total = summing.state
        n, share = p.numbers("n share")
        p.given("One more arm", n >= 0)
        width = allowance(n, horizon, REAL)
        p.given("Its share is within Lemma D.1's bound on its lies", share <= 2 * width + b)
        p.show("The tangent", 2 * width + b <= bound(1, n))
        summing.to(count + 1, pulls + n, total + share)
    p.given("All K arms together have at most T pulls", equal(count, arms), pulls <= horizon)
    p.show(
        "Their shares add up",
        bound(count, pulls) <= bound(arms, horizon),
        equal(bound(arms, horizon), 4 * sqrt(arms * horizon * ln(horizon)) + arms * b),
        total <= 4 * sqrt(arms * horizon * ln(horizon)) + arms * b,
    )


@statement(
    "contextual-lemma-e.3",
    "OptGTM bounds an arm's optimism",
    source=SOURCE,
    hypotheses=f"{GOOD_EVENT} The arm passed its last test. w is the width of a pull's index.",
    conclusion="Σ(U − μ) ≤ 2Σw + 2W(n), whether or not the arm's ellipsoid holds θ.",
)
def optimism_is_bounded(p: Proof) -> None:
    width = _allowance(p)[2]
    with p.induction(
        "The optimism is the excess, the noise and twice the widths",
        {"D": 0, "optimism": 0, "noise": 0, "widths": 0},
        lambda excess, optimism, noise, widths: [equal(optimism, excess + noise + 2 * widths)],
    ) as pulls:
        excess, optimism, noise, widths = pulls.state
        mean, w, mu, eta = p.numbers("m w μ η")
        p.given("A width is not negative", w >= 0)
        pulls.to(
            excess_after(excess, lower_index(mean, w * w, REAL), mu + eta),
            optimism + upper_index(mean, w * w, REAL) - mu,
            noise + eta,
            widths + w,
        )
    p.given("G holds, and the arm passed its test", noise <= width, excess <= width)
    p.show("So the optimism is bounded", optimism <= 2 * widths + 2 * width)


@statement(
    "contextual-constant-liar",
    "When GGTM removes a constant liar",
    source=SOURCE,
    hypotheses="There is no noise, and the arm overstates by b > 0 at every pull.",
    conclusion="Its trigger fires after n pulls exactly if n > 4·ln T/b², so it is removed at pull "
    "⌊4·ln T/b²⌋ + 1. This is not stated in the paper.",
)
def constant_liar(p: Proof) -> None:
    b, horizon = p.numbers("b T")
    p.given("It lies", b > 0, horizon >= 2)
    with p.induction(
        "Its excess is n·b",
        {"n": 0, "D": 0},
        lambda n, excess: [n >= 0, equal(excess, n * b)],
    ) as pulls:
        n, excess = pulls.state
        (mu,) = p.numbers("μ")
        pulls.to(n + 1, excess_after(excess, mu + b, mu))
    p.given("It has been pulled", n >= 1)
    width, last_safe = allowance(n, horizon, REAL), 4 * ln(horizon) / (b * b)
    with p.part("Up to 4·ln T/b² pulls"):
        p.given("It is early", n <= last_safe)
        p.show("The trigger is silent", n * b <= width, excess <= width, using=[n <= last_safe])
    with p.part("After more"):
        p.given("It is late", n > last_safe)
        p.show("The trigger fires", n * b > width, excess > width, using=[n > last_safe])
    threshold = 4 * reals(20).ln(100) / Fraction(9, 16)
    p.example("T = 100 and b = ¾ give pull 33", 32 < threshold.lower < threshold.upper < 33)


@statement(
    "contextual-theorem-4.1",
    "What a lone deviator gains under GGTM",
    source=SOURCE,
    hypotheses=f"{GOOD_EVENT} The deviator obeys Assumption 1, the other arms are truthful, and "
    "in each round the best arm leads by at least Δ > 0.",
    conclusion="A deviator wins at most (2W(T) + b)/Δ rounds in which it is not the best. The step "
    "from this to an Õ(√T)-equilibrium with regret 1/T is not machine-checked.",
    errata=(Erratum("false", "It needs a unique best arm, but its Δ ignores gaps of 0."),),
)
def deviation_gain(p: Proof) -> None:
    n, horizon, width = _allowance(p)
    with p.part("With a gap"):
        gap, b = p.numbers("Δ b")
        p.given("There is a gap", gap > 0)
        with p.induction(
            "Each round that it takes costs Δ in lies",
            {"taken": 0, "lies": 0},
            lambda taken, lies: [taken * gap <= lies],
        ) as rounds:
            taken, lies = rounds.state
            v, mu, mu_best, elsewhere = p.numbers("v μ μ* elsewhere")
            p.given("It outbids a better, truthful arm", v >= mu_best, mu_best >= mu + gap)
            p.given("By Assumption 1 its other pulls take no lie back", elsewhere >= 0)
            rounds.to(taken + 1, lies + v - mu + elsewhere)
        budget = 2 * allowance(horizon, horizon, REAL) + b
        p.given("Lemma D.1, with n ≤ T", lies <= budget)
        p.show("So it takes few", taken <= budget / gap, using=[taken * gap <= budget])
    with p.part("With a tie, overstating by 1/T wins every round"):
        p.given("The horizon is not over", n <= horizon)
        p.show("The excess stays below 1", n / horizon <= 1)
        p.show("T ≥ 2", ln(horizon) >= ln(2), 2 * ln(horizon) >= 1)
        p.show(
            "So the allowance is above it",
            (n - 1) * ln(horizon) >= 0,
            4 * n * ln(horizon) >= 1,
            width >= 1,
        )
    late = allowance(10**4, 10**4, reals(20))
    p.example(
        "μ = (½, ½) and T = 10⁴: the liar has all T pulls, and the truth T/2, a gain of more than "
        "4W(T); its excess is never above 1 < W(1)",
        4 * late.upper < 10**4 // 2 and allowance(1, 10**4, reals(20)).lower > 1,
    )
