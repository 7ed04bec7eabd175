"""The event on which every noisy claim rests, and how far it lets a mean move."""

from certify.formulas.noise import effective_c, mean_error, radius
from certify.formulas.ucb import bonus
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import KERNEL, quotient_rises, root_rises, scaled


def _noise(p: Proof) -> list[Term]:
    sigma, n, delta = numbers = p.numbers("σ n δ")
    p.given("There is noise", sigma > 0, n >= 1, delta > 0, delta < 1)
    return numbers


@lemma("A chance whose logarithm is at most −ln x is at most 1/x", "P x")
def below_reciprocal(p: Proof, chance: Term, x: Term) -> Claim:
    p.given("The bound", chance > 0, x > 0, ln(chance) <= -ln(x))
    p.ln_product(chance, x)
    p.show("ln rises", chance * x <= 1, cases=[chance * x > 1])
    return p.show("Divide", chance <= 1 / x, using=[chance * x <= 1])


@statement(
    "noise-event",
    "The noise event has a chance of at least 1 − δ",
    source=KERNEL,
    hypotheses="The noise is conditionally σ-sub-Gaussian. R(N) = σ·√(2·ln(4·n·h/δ)), where h is "
    "the smaller of T and 2N².",
    conclusion="With a chance of at least 1 − δ, for all n actions and all N ≤ T, the noise in the "
    "action's first N rewards sums to at most R(N)·√N in size. This implies the paper's E_δ.",
)
def union_bound(p: Proof) -> None:
    sigma, n, delta = _noise(p)
    with p.part("One action, one N, and one side"):
        plays, share, tail = p.numbers("N h P")
        p.given("P is a positive bound on its chance of failure", plays >= 1, share >= 1, tail > 0)
        odds = 4 * n * share / delta
        p.show("The logarithm is positive", n * share >= 1, odds > 1)
        edge = plays * mean_error(radius(sigma, n, delta, share, REAL), plays, plays, REAL)
        exponent = edge * edge / (2 * plays * sigma * sigma)
        p.assume(
            "Azuma–Hoeffding inequality",
            "N noises sum to more than a with a chance of at most exp(−a²/2Nσ²)",
            ln(tail) <= -exponent,
        )
        p.show("At the edge R·√N", equal(exponent, ln(odds)))
        p.use(below_reciprocal, tail, odds)
        p.show(
            "Both sides of all n actions",
            2 * n * tail <= delta / (2 * share),
            using=[tail <= 1 / odds],
        )

    p.argue("The chance that any count fails is at most the sum of these δ/2h.")
    (horizon,) = p.numbers("T")
    p.given("The horizon", horizon >= 1)
    with p.induction(
        "Count by count, the sum of the 1/h stays below N/T + N/(N + 1)",
        {"N": 0, "S": 0},
        lambda plays, total: [plays >= 0, total <= plays / horizon + plays / (plays + 1)],
    ) as counts:
        plays, total = counts.state
        growing = 1 / (2 * (plays + 1) ** 2)
        (term,) = p.numbers("1/h")
        p.given("1/h is one of two positive terms", term <= 1 / horizon + growing)
        p.show("The second telescopes", growing <= (plays + 1) / (plays + 2) - plays / (plays + 1))
        counts.to(plays + 1, total + term)
    p.given("No action has more than T plays", plays <= horizon)
    p.show("The sum is below 2", plays / horizon <= 1, plays / (plays + 1) < 1, total < 2)
    p.show("So the chances sum to less than δ", delta / 2 * total < delta)


@lemma("R rises with h", "σ n δ h h′")
def radius_rises(p: Proof, sigma: Term, n: Term, delta: Term, share: Term, more: Term) -> Claim:
    p.given("Two shares", sigma > 0, n >= 1, delta > 0, delta < 1, share >= 1, share <= more)
    low, high = (4 * n * h / delta for h in (share, more))
    p.show("The odds rise", n * share >= 1, low > 1, low <= high)
    p.use(root_rises, 2 * ln(low), 2 * ln(high))
    p.use(scaled, sigma, sqrt(2 * ln(low)), sqrt(2 * ln(high)))
    return p.show("So", radius(sigma, n, delta, share, REAL) <= radius(sigma, n, delta, more, REAL))


@lemma("From 8 on, ln(x·k²) ≤ k·ln x", "x k")
def slow_logarithm(p: Proof, x: Term, k: Term) -> Claim:
    p.given("A factor k", x >= 8, k >= 1)
    p.ln_product(x, k * k)
    p.ln_product(k, k)
    p.ln_tangent(1, k)
    p.show("ln 8 is above 2", ln(x) >= ln(8), ln(x) >= 2)
    p.use(scaled, k - 1, 2, ln(x))
    return p.show("So", ln(x * k * k) <= k * ln(x))


@lemma("R/√N falls, if h grows no faster than N²", "σ n δ h N k")
def error_falls(
    p: Proof, sigma: Term, n: Term, delta: Term, share: Term, plays: Term, k: Term
) -> Claim:
    p.given("k times the plays", sigma > 0, n >= 1, delta > 0, delta < 1, plays >= 1, k >= 1)
    p.given("The share", share >= 1, n * share >= 2)
    odds = 4 * n * share / delta
    p.show("The odds", odds >= 8, odds * k * k >= odds, using=[k * k >= 1])
    p.use(slow_logarithm, odds, k)
    p.use(root_rises, 2 * ln(odds * k * k), 2 * k * ln(odds))
    p.use(scaled, sigma / sqrt(k * plays), sqrt(2 * ln(odds * k * k)), sqrt(2 * k * ln(odds)))
    later, now = radius(sigma, n, delta, share * k * k, REAL), radius(sigma, n, delta, share, REAL)
    p.show("Cancel √k", equal(sigma * sqrt(2 * k * ln(odds)) / sqrt(k * plays), now / sqrt(plays)))
    return p.show("So", later / sqrt(k * plays) <= now / sqrt(plays))


@statement(
    "noise-error",
    "How far noise moves a mean, over a range of plays",
    source=KERNEL,
    hypotheses="The noise event holds. An action has P known samples and N noisy ones, with "
    "a ≤ N ≤ b. There are at least two actions.",
    conclusion="Noise moves its mean by at most R(b)·√b/(P + a), and for a ≥ 1 by at most R(a)/√a. "
    "What it leaves of a bonus is that of a follower with a smaller c.",
)
def error_of_a_mean(p: Proof) -> None:
    past, fewest, plays, most, r, last = p.numbers("P a N b R(N) R(b)")
    p.given("A range of plays", past >= 0, fewest >= 0, past + fewest >= 1, fewest <= plays, r >= 0)
    error = mean_error(r, plays, past + plays, REAL)
    p.show(
        "The sum of the noise is shared by all samples",
        equal(error * (past + plays), r * sqrt(plays)),
    )

    with p.part("R(N) rises with N, because h does"):
        sigma, n, delta = _noise(p)
        share, more = p.numbers("h h′")
        p.given("Two shares", share >= 1, share <= more)
        for h in (share, more):
            p.show("The logarithm is positive", h >= 1, n * h >= 1, 4 * n * h / delta > 1)
        p.use(radius_rises, sigma, n, delta, share, more)
    with p.part("The first bound"):
        p.given("The last count has the largest radius", plays <= most, r <= last)
        p.use(root_rises, plays, most)
        p.use(scaled, r, sqrt(plays), sqrt(most))
        p.use(scaled, sqrt(most), r, last)
        p.use(quotient_rises, r * sqrt(plays), last * sqrt(most), past + plays, past + fewest)
        p.show("So", error <= mean_error(last, most, past + fewest, REAL))

    with p.part("The second bound"):
        p.given("There is a noisy sample", fewest >= 1)
        p.use(root_rises, 1, plays)
        p.use(quotient_rises, r * sqrt(plays), r * sqrt(plays), past + plays, plays)
        p.show("Known samples only help", error <= mean_error(r, plays, plays, REAL))
        p.show("That is R(N)/√N", equal(mean_error(r, plays, plays, REAL), r / sqrt(plays)))
        sigma, n, delta = _noise(p)
        share, k = p.numbers("h k")
        p.given("N = k·a, and h is the share at a", k >= 1, share >= 1, n >= 2)
        p.show("The odds", n * share >= 2, share * k * k >= share, using=[k * k >= 1])
        p.show("They are above 1", 4 * n * share / delta > 1, 4 * n * share * k * k / delta > 1)
        p.use(error_falls, sigma, n, delta, share, fewest, k)
        p.argue("Neither T nor 2N² grows faster than N², so the share at N is at most h·k².")

    with p.part("What noise leaves of the bonus"):
        c2, t = p.numbers("c² t")
        p.given("A follower without a past", c2 > 0, t > 1, plays >= 1)
        p.use(root_rises, 1, plays)
        p.show(
            "It is the bonus of a smaller c",
            equal(
                bonus(c2, t, plays, REAL) - mean_error(r, plays, plays, REAL),
                effective_c(c2, r, t, REAL) * sqrt(ln(t) / plays),
            ),
        )
