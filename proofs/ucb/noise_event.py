"""The event on which every noisy claim rests, and how far it lets a mean move."""

from certify.formulas.noise import effective_c, mean_error, radius, radius_share
from certify.formulas.ucb import bonus
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    exp,
    implies,
    lemma,
    ln,
    smaller,
    sqrt,
    statement,
    total,
)

from .._index import KERNEL, quotient_rises, root_rises, scaled


class NoiseRadius:
    """Declares the noise of a proof, and gives the kernel's R(N) for it."""

    def __init__(self, p: Proof, fewest_actions: int = 1) -> None:
        self.sigma, self.n, self.delta = sigma, n, delta = p.numbers("σ n δ")
        (self.rounds,) = p.integers("T")
        p.given("The noise", sigma > 0, delta > 0, delta < 1)
        p.given("The actions and the rounds", n >= fewest_actions, self.rounds >= 1)

    def share(self, plays: Term) -> Term:
        return radius_share(self.rounds, plays, REAL)

    def odds(self, plays: Term) -> Term:
        """What the radius takes the logarithm of."""
        return 4 * self.n * self.share(plays) / self.delta

    def __call__(self, plays: Term) -> Term:
        return radius(self.sigma, self.n, self.delta, self.share(plays), REAL)

    def tail(self, plays: Term) -> Term:
        """Azuma and Hoeffding's bound on the chance that N noises sum to more than R(N)·√N."""
        return exp(-(self(plays) ** 2) / (2 * self.sigma**2))


@lemma("The odds 4·n·h/δ are at least 4·n, and rise with h", "n δ h h′")
def odds_rise(p: Proof, n: Term, delta: Term, share: Term, more: Term) -> Claim:
    p.given("Two shares", n >= 1, delta > 0, delta < 1, share >= 1, share <= more)
    return [4 * n * share / delta >= 4 * n, 4 * n * share / delta <= 4 * n * more / delta]


@lemma("The tail beyond σ·√(2·ln x) is 1/x", "σ x")
def tail_is_reciprocal(p: Proof, sigma: Term, x: Term) -> Claim:
    p.given("The odds", sigma > 0, x > 1)
    tail = exp(-((sigma * sqrt(2 * ln(x))) ** 2) / (2 * sigma**2))
    p.ln_product(tail, x)
    p.show("The logarithms cancel", equal(ln(tail * x), ln(1)), equal(tail * x, 1))
    return equal(tail, 1 / x)


@lemma("The terms 1/min(T, 2N²) telescope", "T N h")
def shares_telescope(p: Proof, rounds: Term, plays: Term, share: Term) -> Claim:
    p.given(
        "One term", rounds >= 1, plays >= 0, equal(share, smaller(rounds, 2 * (plays + 1) ** 2))
    )
    step = (plays + 1) / (plays + 2) - plays / (plays + 1)
    p.show("The growing one", 1 / (2 * (plays + 1) ** 2) <= step)
    return 1 / share <= 1 / rounds + step


@statement("noise-tails", "The tail bounds of all actions and counts sum to below δ", source=KERNEL)
def tails_sum(p: Proof) -> Claim:
    r = NoiseRadius(p)
    rounds, each = r.rounds, r.delta / (4 * r.n)
    tails = every(1, rounds, lambda N: equal(r.tail(N), each / smaller(rounds, 2 * N * N)))
    with p.each("Each tail", tails) as plays:
        p.show("The share", plays * plays >= 1, r.share(plays) >= 1)
        p.use(odds_rise, r.n, r.delta, r.share(plays), r.share(plays))
        p.use(tail_is_reciprocal, r.sigma, r.odds(plays))

    def shares(last: Term) -> Term:
        return total(1, last, lambda N: 1 / smaller(rounds, 2 * N * N))

    partial = every(0, rounds, lambda K: shares(K) <= K / rounds + K / (K + 1))
    with p.induct("Count by count", partial) as plays:
        p.use(shares_telescope, rounds, plays, smaller(rounds, 2 * (plays + 1) ** 2))
    p.show("The sum is below 2", partial.at(rounds), rounds / (rounds + 1) < 1, shares(rounds) < 2)
    summed = p.summed("Add the tails", tails)
    return [tails, p.show("So", 2 * r.n * summed.lhs < r.delta, using=[summed, shares(rounds) < 2])]


@statement("noise-event", "The noise event fails with a chance below δ", source=KERNEL)
def event_is_likely(p: Proof) -> Claim:
    r = NoiseRadius(p)
    (failure,) = p.numbers("P(fails)")
    p.given("The event is that no action's first N noises sum past ±R(N)·√N", failure >= 0)
    p.assume(
        "Azuma–Hoeffding inequality",
        "σ-sub-Gaussian noises sum past R·√N on one side with a chance of at most exp(−R²/2σ²), "
        "and these chances add up over the actions, the counts and the two sides",
        failure <= 2 * r.n * total(1, r.rounds, lambda N: r.tail(N)),
    )
    p.use(tails_sum)
    return failure < r.delta


@lemma("A radius rises with its odds", "σ x y")
def radius_rises(p: Proof, sigma: Term, x: Term, y: Term) -> Claim:
    p.given("Two odds", sigma > 0, x >= 1, x <= y)
    return sigma * sqrt(2 * ln(x)) <= sigma * sqrt(2 * ln(y))


@lemma("R/√N falls, if odds of at least 8 grow no faster than N²", "σ x y a N")
def error_falls(p: Proof, sigma: Term, x: Term, y: Term, fewest: Term, plays: Term) -> Claim:
    p.given("The plays", sigma > 0, fewest >= 1, fewest <= plays)
    p.given("Their odds", x >= 8, y >= 1, y * fewest**2 <= x * plays**2)
    p.show("Take logarithms", ln(y * fewest**2) <= ln(x * plays**2), ln(x) >= ln(8), ln(x) >= 2)
    tangent = p.ln_tangent(fewest, plays)
    p.use(scaled, (plays - fewest) / fewest, 2, ln(x))
    p.show("So", ln(y) / plays <= ln(x) / fewest, using=[tangent])
    p.use(root_rises, 2 * ln(y) / plays, 2 * ln(x) / fewest)
    p.use(scaled, sigma, sqrt(2 * ln(y) / plays), sqrt(2 * ln(x) / fewest))
    return sigma * sqrt(2 * ln(y) / plays) <= sigma * sqrt(2 * ln(x) / fewest)


@lemma("Neither T nor 2N² grows faster than N²", "T a N k")
def shares_grow(p: Proof, rounds: Term, fewest: Term, plays: Term, k: Term) -> Claim:
    p.given("Two counts", rounds >= 1, fewest >= 1, fewest <= plays, k > 0)
    low, high = (radius_share(rounds, count, REAL) for count in (fewest, plays))
    p.show("The squares", fewest**2 >= 1, fewest**2 <= plays**2)
    return [low >= 1, low <= high, k * high * fewest**2 <= k * low * plays**2]


@lemma("A bound R·√N/count rises with R and N, and falls with the count", "R R′ N N′ C C′")
def error_rises(p: Proof, *symbols: Term) -> Claim:
    r, larger_r, plays, more, count, fewer = symbols
    p.given("The two", r >= 0, r <= larger_r, plays >= 0, plays <= more, fewer > 0, fewer <= count)
    p.use(scaled, r, sqrt(plays), sqrt(more))
    p.use(scaled, sqrt(more), r, larger_r)
    p.use(quotient_rises, r * sqrt(plays), larger_r * sqrt(more), count, fewer)
    return mean_error(r, plays, count, REAL) <= mean_error(larger_r, more, fewer, REAL)


@statement("noise-error", "How far noise moves a mean, over a range of plays", source=KERNEL)
def error_of_a_mean(p: Proof) -> Claim:
    r = NoiseRadius(p, fewest_actions=2)
    past, fewest, plays, most = p.numbers("P a N b")
    p.given("P known samples and N noisy ones", past >= 0, plays >= 1, past + fewest >= 1)
    p.given("N lies in a range", fewest >= 0, fewest <= plays, plays <= most)
    error = mean_error(r(plays), plays, past + plays, REAL)

    p.use(shares_grow, r.rounds, plays, most, 1)
    p.use(odds_rise, r.n, r.delta, r.share(plays), r.share(most))
    rises = p.use(radius_rises, r.sigma, r.odds(plays), r.odds(most))
    by_most = p.use(error_rises, r(plays), r(most), plays, most, past + plays, past + fewest)
    by_fewest = error <= mean_error(r(fewest), fewest, fewest, REAL)
    with p.part("Known samples only help, and R(N)/√N falls"):
        p.given("The range starts with a noisy sample", fewest >= 1)
        p.use(error_rises, r(plays), r(plays), plays, plays, past + plays, plays)
        p.use(shares_grow, r.rounds, fewest, plays, 4 * r.n / r.delta)
        p.use(odds_rise, r.n, r.delta, r.share(fewest), r.share(plays))
        p.use(error_falls, r.sigma, r.odds(fewest), r.odds(plays), fewest, plays)
        p.show("So", by_fewest)
    shared = equal(error, r(plays) * sqrt(plays) / (past + plays))
    return [shared, rises, by_most, implies(fewest >= 1, by_fewest)]


@lemma("ln(k·min(T, 2t²)) grows no faster than ln t", "k T t₁ t")
def odds_grow_slowly(p: Proof, k: Term, rounds: Term, first: Term, clock: Term) -> Claim:
    p.given("Two clocks", k > 1, rounds >= 1, first >= 2, first <= clock)
    early, late = (radius_share(rounds, t, REAL) for t in (first, clock))
    p.use(shares_grow, rounds, first, clock, 1)
    ratio_falls = ln(k * late) * ln(first) <= ln(k * early) * ln(clock)
    with p.part("If the first share is T, so is the second"):
        p.given("It is", rounds <= 2 * first**2)
        p.use(scaled, ln(first), ln(k * late), ln(k * early))
        p.use(scaled, ln(k * early), ln(first), ln(clock))
        p.show("So", ratio_falls)
    with p.part("Otherwise the second is at most 2t²"):
        p.given("It is 2t₁²", rounds > 2 * first**2)
        p.show("Take logarithms", ln(late) <= ln(2 * clock**2), ln(early) >= ln(2 * first**2))
        p.use(scaled, ln(first), ln(k * late), ln(2 * k) + 2 * ln(clock))
        p.use(scaled, ln(2 * k), ln(first), ln(clock))
        p.use(scaled, ln(clock), ln(2 * k) + 2 * ln(first), ln(k * early))
        p.show("So", ratio_falls)
    return ratio_falls


@lemma("R/√L falls if R²/L does", "σ A A′ L L′")
def radius_per_log_falls(p: Proof, *symbols: Term) -> Claim:
    sigma, odds, later_odds, log, later = symbols
    p.given("The logarithms", sigma > 0, log > 0, later > 0, odds > 0, later_odds > 0)
    p.given("The ratio does not rise", later_odds * log <= odds * later)
    p.use(root_rises, 2 * later_odds / later, 2 * odds / log)
    p.use(scaled, sigma, sqrt(2 * later_odds / later), sqrt(2 * odds / log))
    return sigma * sqrt(2 * later_odds) / sqrt(later) <= sigma * sqrt(2 * odds) / sqrt(log)


@statement("bounds-warm-up", "Noise takes most of c in the first constrained round", source=KERNEL)
def warm_up(p: Proof) -> Claim:
    r = NoiseRadius(p)
    c2, first, clock = p.numbers("c² t₁ t")
    p.given(
        "The first clock after the warm-up, and a later one", c2 > 0, first >= 2, first <= clock
    )
    p.use(shares_grow, r.rounds, first, clock, 1)
    p.use(odds_rise, r.n, r.delta, r.share(first), r.share(clock))
    p.use(odds_grow_slowly, 4 * r.n / r.delta, r.rounds, first, clock)
    logs = ln(r.odds(first)), ln(r.odds(clock)), ln(first), ln(clock)
    p.use(radius_per_log_falls, r.sigma, *logs)
    early, late = (effective_c(c2, r(t), t, REAL) for t in (first, clock))
    return [early <= late, equal(late * sqrt(ln(clock)), bonus(c2, clock, 1, REAL) - r(clock))]
