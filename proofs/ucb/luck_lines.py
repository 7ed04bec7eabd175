"""The bets on an action's rewards, and the lines that they give: kernel/ucb/phased/luck.py."""

from certify.formulas.luck import coin_line, gaussian_line, line_total, mean_shift, wealth_limit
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
    statement,
    total,
)

from .._index import KERNEL, scaled


@lemma("A bet's expected growth is positive", "h μ")
def growth_is_positive(p: Proof, odds: Term, mean: Term) -> Claim:
    p.given("The odds and the mean", odds > 0, mean >= 0, mean <= 1)
    return p.show("By the sign of h − 1", 1 + mean * (odds - 1) > 0, cases=[odds >= 1])


@lemma("A coin's line, times its stake, is L plus the tangents at m", "h m L M N")
def times_stake(p: Proof, odds: Term, at: Term, limit: Term, means: Term, plays: Term) -> Claim:
    stake, growth = ln(odds), 1 + at * (odds - 1)
    p.given("The bet", odds > 0, (stake > 0) | (stake < 0), growth > 0, plays >= 1)
    bound = line_total(coin_line(odds, at, limit, REAL), means / plays, plays)
    slope = (odds - 1) / growth
    return equal(stake * bound, limit + slope * means + (ln(growth) - at * slope) * plays)


@statement("luck-coin-line", "0/1 rewards keep to one side of a losing bet's line", source=KERNEL)
def coin_bet(p: Proof) -> Claim:
    """Each play multiplies the wealth by h^X/(1 + μ·(h − 1)), whose mean is 1. The stake ln h is
    positive for a line above the rewards, and negative for one below."""
    (plays,), (odds, at, limit, ones), (mean,) = (
        p.integers("N"),
        p.numbers("h m L S"),
        p.sequences("μ"),
    )
    p.given("The bet", odds > 0, (odds > 1) | (odds < 1), at >= 0, at <= 1)
    p.given("The means", plays >= 1, every(1, plays, lambda i: [mean(i) >= 0, mean(i) <= 1]))
    stake, growth = ln(odds), 1 + at * (odds - 1)
    costs = total(1, plays, lambda i: ln(1 + mean(i) * (odds - 1)))
    p.given("The log of its wealth is at most L", ones * stake - costs <= limit)
    p.instance(*map(equal, (plays, odds, at, limit, ones, mean(1)), (1, 2, 0, 1, 0, 0)))

    p.use(growth_is_positive, odds, at)
    slope = (odds - 1) / growth
    rest = ln(growth) - at * slope
    under = every(1, plays, lambda i: ln(1 + mean(i) * (odds - 1)) <= slope * mean(i) + rest)
    with p.each("Replace each cost by its tangent at m", under) as i:
        p.use(growth_is_positive, odds, mean(i))
        p.ln_tangent(growth, 1 + mean(i) * (odds - 1))
    p.summed("Add the plays", under)
    means, line = total(1, plays, lambda i: mean(i)), coin_line(odds, at, limit, REAL)
    p.show("The stake", implies(odds > 1, stake > 0), implies(odds < 1, stake < 0))
    p.use(times_stake, odds, at, limit, means, plays)
    p.use(times_stake, odds, at, limit, at * plays, plays)
    return [
        p.show("So", stake * ones <= stake * line_total(line, means / plays, plays)),
        equal(stake * line_total(line, at, plays), limit + plays * ln(growth)),
        p.show("A higher mean lifts the line", line[0] > 0, cases=[odds > 1]),
    ]


@statement(
    "luck-gaussian-line", "Any noise keeps to one side of a losing bet's line", source=KERNEL
)
def gaussian_bet(p: Proof) -> Claim:
    """The wealth is exp(λ·(S − M) − N·λ²·σ²/2), whose mean does not grow."""
    stake, sigma, limit, rewards, mean, plays = p.numbers("λ σ L S μ N")
    p.given("The stake", (stake > 0) | (stake < 0))
    wealth = stake * (rewards - mean * plays) - plays * stake**2 * sigma**2 / 2
    p.given("The log of its wealth is at most L", wealth <= limit)
    bound = line_total(gaussian_line(stake, sigma, limit), mean, plays)
    return [equal(stake * (rewards - bound), wealth - limit), stake * rewards <= stake * bound]


@lemma("The bets of one boldness win with their share of the chance", "n ε")
def limit_has_its_chance(p: Proof, n: Term, chance: Term) -> Claim:
    p.given("The actions and the share", n >= 1, chance > 0)
    tail, odds = exp(-wealth_limit(n, chance, REAL)), 2 * n / chance
    p.ln_product(tail, odds)
    p.show("The logarithms cancel", equal(ln(tail * odds), ln(1)), equal(tail * odds, 1))
    return equal(2 * n * tail, chance)


@statement(
    "luck-event", "The bets and the deadlines fail with a chance of at most δ", source=KERNEL
)
def event_is_likely(p: Proof) -> Claim:
    (bets,), (n, delta, missed, failure), (share,) = (
        p.integers("B"),
        p.numbers("n δ ε P(fails)"),
        p.sequences("δₖ"),
    )
    p.given("The bets' shares", n >= 1, bets >= 1, every(1, bets, lambda k: share(k) > 0))
    p.given("Deadlines take the rest", missed + total(1, bets, lambda k: share(k)) <= delta)

    def wins(k: Term) -> Term:
        return 2 * n * exp(-wealth_limit(n, share(k), REAL))

    p.argue(
        "Draw each reward as 1 if a uniform number is below its mean. An action that pays at least "
        "p then has its 1s no later than a coin with the chance p on the same numbers, whatever "
        "the leader does. The kernel counts the chance ε that those coins miss a deadline."
    )
    p.assume(
        "Ville's inequality",
        "a fair bet's wealth ever reaches exp(L) with a chance of at most exp(−L), and these "
        "chances add up over the bets, the actions and the two sides",
        failure <= missed + total(1, bets, wins),
    )
    each = every(1, bets, lambda k: equal(wins(k), share(k)))
    with p.each("Each boldness", each) as k:
        p.use(limit_has_its_chance, n, share(k))
    p.summed("Add the shares", each)
    return failure <= delta


@lemma("A line that is at most 0 at two ends is so between them", "d k a x b")
def below_between(p: Proof, offset: Term, slope: Term, a: Term, x: Term, b: Term) -> Claim:
    ends = [offset + slope * a <= 0, offset + slope * b <= 0]
    p.given("x lies between the ends", a <= x, x <= b, *ends)
    return p.show("It is monotone", offset + slope * x <= 0, using=ends, cases=[slope >= 0])


@statement("luck-mean-shift", "The corners bound how far noise moves a mean", source=KERNEL)
def shift_of_a_mean(p: Proof) -> Claim:
    """This is for a line above the rewards. For one below, change the sign of every reward."""
    *line, past, error = p.numbers("κ γ η P E")
    low, mean, high, fewest, plays, most = p.numbers("μ₁ μ μ₂ a N b")
    p.given("The ranges", low <= mean, mean <= high, fewest <= plays, plays <= most)
    p.given("There is a sample", past + fewest >= 1)

    def shift(at: Term, count: Term) -> Term:
        return mean_shift(tuple(line), at, count, past)

    corners = [(at, count) for at in (low, high) for count in (fewest, most)]
    p.given("E bounds the shift at each corner", *(shift(*at) <= error for at in corners))
    per_mean, per_play, constant = line
    offset = constant - error * past

    def slope(at: Term) -> Term:
        return (per_mean - 1) * at + per_play - error

    for at, count in corners:
        p.use(scaled, past + count, shift(at, count), error)
    for at in low, high:
        p.use(below_between, offset, slope(at), fewest, plays, most)
    p.use(below_between, offset + slope(0) * plays, (per_mean - 1) * plays, low, mean, high)
    p.use(scaled, 1 / (past + plays), offset + slope(mean) * plays, 0)
    noise = line_total(tuple(line), mean, plays) - mean * plays
    return [shift(mean, plays) <= error, equal(shift(mean, plays) * (past + plays), noise)]
