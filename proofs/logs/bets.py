"""A bet on an arm's rewards, and the comparison of two averages."""

from certify.formulas.betting import evidence, fair_growth, gap_evidence, scaled_total
from certify.symbolic import REAL, Claim, Proof, Term, equal, every, implies, lemma, ln, statement

from .._index import KERNEL, scaled


@statement("monitor-scale", "Rewards are scaled to [0, 1]", source=KERNEL)
def scale(p: Proof) -> Claim:
    """The range's ends go to 0 and 1, order is kept, and a sum may be scaled at once."""
    low, high, x, y, total, pulls = p.numbers("low high x y S N")
    p.given("Two rewards in the range", low < high, low <= x, x < y, y <= high)

    def one(reward: Term) -> Term:
        return scaled_total(reward, 1, low, high)

    before, after = (
        scaled_total(total, pulls, low, high),
        scaled_total(total + x, pulls + 1, low, high),
    )
    return [equal(one(low), 0), equal(one(high), 1), one(x) < one(y), equal(after, before + one(x))]


@lemma("A fair growth is positive", "x h")
def growth_is_positive(p: Proof, x: Term, bet: Term) -> Claim:
    p.given("A reward and a bet", x >= 0, x <= 1, bet > 0)
    return p.show("It lies between 1 and h", fair_growth(x, bet) > 0, cases=[bet >= 1])


@statement("monitor-fair-bet", "A bet cannot expect to win", source=KERNEL)
def fair_bet(p: Proof) -> Claim:
    """h^X is at most 1 + X(h − 1), with equality at 0 and 1. That is linear in X, so its mean is
    1 + μ(h − 1), and a stake that is divided by this at each pull is a supermartingale.
    """
    x, y, weight, bet = p.numbers("X Y w h")
    p.given("A reward and a bet", x >= 0, x <= 1, bet > 0)
    growth = fair_growth(x, bet)
    p.use(growth_is_positive, x, bet)
    at_bet, at_one = p.ln_tangent(growth, bet), p.ln_tangent(growth, 1)
    p.use(scaled, x, ln(bet), at_bet.rhs)
    p.use(scaled, 1 - x, 0, at_one.rhs)
    p.show("The tangents average to ln", equal(x * at_bet.rhs + (1 - x) * at_one.rhs, ln(growth)))
    mixed = fair_growth(weight * x + (1 - weight) * y, bet)
    return [
        x * ln(bet) <= ln(growth),
        equal(fair_growth(0 * x, bet), 1),
        equal(fair_growth(1 + 0 * x, bet), bet),
        equal(mixed, weight * growth + (1 - weight) * fair_growth(y, bet)),
    ]


@statement("monitor-evidence", "Evidence for a false claim needs a lucky stake", source=KERNEL)
def evidence_needs_luck(p: Proof) -> Claim:
    """If the means average at most v under a bet above 1, or at least v under one below 1, then
    G(v) is at most the logarithm of the fair stake. It is equal to that if every mean is v.
    """
    (total, level, bet), (pulls,) = p.numbers("S v h"), p.integers("N")
    mean, means, paid = p.sequences("μ M D")
    p.given("A level and a bet", level > 0, level < 1, bet > 0, pulls >= 1)
    p.given("Each pull has a mean", every(1, pulls, lambda i: [mean(i) >= 0, mean(i) <= 1]))
    p.given(
        "M sums the means, and D the logarithms of what the stake is divided by",
        equal(means(0), 0),
        equal(paid(0), 0),
        every(1, pulls, lambda i: equal(means(i), means(i - 1) + mean(i))),
        every(1, pulls, lambda i: equal(paid(i), paid(i - 1) + ln(fair_growth(mean(i), bet)))),
    )
    p.given("The claim is false", (bet - 1) * (means(pulls) - pulls * level) <= 0)
    p.instance(equal(pulls, 1), equal(bet, 1))
    growth = fair_growth(level, bet)
    p.use(growth_is_positive, level, bet)

    def surplus(n: Term) -> Term:
        return (bet - 1) * (means(n) - n * level) / growth

    jensen = every(0, pulls, lambda n: paid(n) <= n * ln(growth) + surplus(n))
    with p.induct("Jensen's inequality, pull by pull", jensen) as n:
        p.use(growth_is_positive, mean(n + 1), bet)
        tangent = p.ln_tangent(growth, fair_growth(mean(n + 1), bet))
        step = equal(means(n + 1), means(n) + mean(n + 1))
        grows = equal(surplus(n + 1), surplus(n) + tangent.rhs - ln(growth))
        p.show("The surplus grows by the tangent's rise", grows, using=[step])
    p.show("At the end", jensen.at(pulls), surplus(pulls) <= 0)
    found, stake = evidence(total, pulls, level, bet, REAL), total * ln(bet) - paid(pulls)

    at_level = every(1, pulls, lambda i: equal(mean(i), level))
    with p.part("If every mean is v"):
        p.given("It is", at_level)
        exact = every(0, pulls, lambda n: equal(paid(n), n * ln(growth)))
        with p.induct("Each pull divides alike", exact) as n:
            same = equal(ln(fair_growth(mean(n + 1), bet)), ln(growth))
            p.show("This one too", same, using=[equal(mean(n + 1), level)])
        p.show("So", exact.at(pulls), equal(found, stake))
    return [found <= stake, implies(at_level, equal(found, stake))]


@statement("monitor-comparison", "Two averages that differ by luck", source=KERNEL)
def comparison(p: Proof) -> Claim:
    """If an arm's mean did not fall from its first N₁ pulls to the next N₂, the earlier average
    leads by g with a chance of at most exp(−2g²·N₁N₂/(N₁ + N₂)).
    """
    gap, earlier, later, ln_chance = p.numbers("g N₁ N₂ ln_chance")
    p.given("Two windows, fixed beforehand by their counts", gap > 0, earlier >= 1, later >= 1)
    exponent = 2 * gap**2 / (earlier * (1 / earlier) ** 2 + later * (1 / later) ** 2)
    p.assume(
        "Azuma–Hoeffding inequality",
        "the noise of the lead has N₁ steps of width 1/N₁, and N₂ of width 1/N₂",
        ln_chance <= -exponent,
    )
    found = gap_evidence(gap, earlier, later)
    return [p.show("Simplify", equal(found, exponent)), ln_chance <= -found]
