"""How a mean and a bonus move. Several statements use these lemmas."""

from certify.formulas.ucb import bonus, index, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, lemma, ln, sqrt

PAPER = "Optimism as a Vulnerability"
KERNEL = "What the kernel relies on"


@lemma("A root keeps an order", "x y")
def root_rises(p: Proof, x: Term, y: Term) -> Claim:
    p.given("Two numbers", x >= 0, x <= y)
    return p.show("Compare their squares", sqrt(x) <= sqrt(y))


@lemma("A quotient rises with its top and falls with its bottom", "x y d e")
def quotient_rises(p: Proof, x: Term, y: Term, d: Term, e: Term) -> Claim:
    p.given("The tops and the bottoms", x >= 0, x <= y, e > 0, e <= d)
    return p.show("Clear the divisors", x * e <= y * d, x / d <= y / e)


@lemma("A factor that is not negative keeps an order", "k x y")
def scaled(p: Proof, k: Term, x: Term, y: Term) -> Claim:
    p.given("The factor and the order", k >= 0, x <= y)
    return p.show("Multiply", k * x <= k * y)


@lemma("A bonus rises with the clock, and falls with the count", "c² t t′ N N′")
def bonus_rises(p: Proof, c2: Term, t: Term, later: Term, count: Term, fewer: Term) -> Claim:
    p.given("A later clock, and no more plays", c2 > 0, t >= 1, t <= later, fewer >= 1)
    p.given("The counts", fewer <= count)
    p.show("ln rises", c2 * ln(t) >= 0)
    p.use(scaled, c2, ln(t), ln(later))
    p.use(quotient_rises, c2 * ln(t), c2 * ln(later), count, fewer)
    p.use(root_rises, c2 * ln(t) / count, c2 * ln(later) / fewer)
    return p.show("So", bonus(c2, t, count, REAL) <= bonus(c2, later, fewer, REAL))


@lemma("While an action is played, its own bonus falls", "c² t N q")
def bonus_falls(p: Proof, c2: Term, t: Term, count: Term, q: Term) -> Claim:
    p.given("Some other action has been played, so the clock is ahead", c2 > 0, count >= 1)
    p.given("The clock, and q more plays", t >= count + 1, q >= 0)
    under_tangent = p.ln_tangent(t, 1)
    p.show("t·ln t ≥ t − 1 ≥ N", t * ln(t) >= t - 1, using=[under_tangent])
    growth = p.ln_tangent(t, t + q)
    p.show("So ln grows more slowly than the count", count / t <= ln(t), using=[t * ln(t) >= count])
    p.use(scaled, count, ln(t + q), growth.rhs)
    p.use(scaled, q, count / t, ln(t))
    slower = p.show("Together", count * ln(t + q) <= (count + q) * ln(t))
    p.show("Divide", ln(t + q) / (count + q) <= ln(t) / count, using=[slower])
    p.use(scaled, c2, ln(t + q) / (count + q), ln(t) / count)
    p.use(root_rises, c2 * ln(t + q) / (count + q), c2 * ln(t) / count)
    return p.show("So", bonus(c2, t + q, count + q, REAL) <= bonus(c2, t, count, REAL))


@lemma("An index is its mean plus a bonus that is not negative", "μ c² t N")
def index_above_mean(p: Proof, mean: Term, c2: Term, t: Term, count: Term) -> Claim:
    p.given("A played action", c2 > 0, t >= 1, count >= 1)
    return p.show("A root is not negative", index(mean, c2, t, count, REAL) >= mean)


@lemma("Rewards below the mean pull it down", "N μ r a b")
def mean_falls(p: Proof, count: Term, mean: Term, reward: Term, a: Term, b: Term) -> Claim:
    p.given("From a plays to b", count >= 0, count + a >= 1, a <= b, reward <= mean)
    first, last = (mean_after(count, mean, plays, reward) for plays in (a, b))
    return p.show("The difference factors", last <= first)


@lemma("Rewards above the mean pull it up", "N μ r a b")
def mean_rises(p: Proof, count: Term, mean: Term, reward: Term, a: Term, b: Term) -> Claim:
    p.given("From a plays to b", count >= 0, count + a >= 1, a <= b, reward >= mean)
    first, last = (mean_after(count, mean, plays, reward) for plays in (a, b))
    return p.show("The difference factors", last >= first)


@lemma("A mean that is at least m after a plays and after b is so in between", "N μ r a q b m")
def mean_between(
    p: Proof, count: Term, mean: Term, reward: Term, a: Term, q: Term, b: Term, least: Term
) -> Claim:
    p.given("q lies in a stretch", count >= 0, count + a >= 1, a <= q, q <= b)
    first, middle, last = (mean_after(count, mean, plays, reward) for plays in (a, q, b))
    p.given("m is a lower bound at both ends", first >= least, last >= least)
    surplus = [count * (mean - least) + plays * (reward - least) for plays in (a, q, b)]
    p.show("The surplus over m, at a", surplus[0] >= 0, using=[first >= least])
    p.show("And at b", surplus[2] >= 0, using=[last >= least])
    ends = [surplus[0] >= 0, surplus[2] >= 0]
    p.show("It is linear in the plays", surplus[1] >= 0, using=ends, cases=[reward >= least])
    return p.show("Divide by the count", middle >= least, using=[surplus[1] >= 0])


@lemma("A linear function that is positive at both ends is positive between", "d k a x b")
def linear_between(p: Proof, offset: Term, slope: Term, a: Term, x: Term, b: Term) -> Claim:
    ends = [offset + slope * a > 0, offset + slope * b > 0]
    p.given("x lies between the ends", a <= x, x <= b, *ends)
    return p.show("It is monotone", offset + slope * x > 0, using=ends, cases=[slope >= 0])


def printed_index(mean: Term, c: Term, clock: Term, count: Term) -> Term:
    """As the paper writes it, for comparison with the formula that the kernel calls."""
    return mean + c * sqrt(ln(clock) / count)
