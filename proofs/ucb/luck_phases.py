"""What the lines leave of the floor and the ceiling: the other files of kernel/ucb/phased."""

from certify.formulas.luck import (
    index_surplus,
    line_total,
    priced_row,
    priced_surplus,
    root_at_most,
    starving_surplus,
    warm_up_loss,
)
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    implies,
    larger,
    lemma,
    sqrt,
    statement,
    total,
)

from .._index import KERNEL, scaled
from .bounds_guarantee import root_tangent


@lemma("A root lies above its chords", "a x b")
def root_is_concave(p: Proof, a: Term, x: Term, b: Term) -> Claim:
    p.given("Three counts", a > 0, a <= x, x <= b)
    return p.concave("It bends down", sqrt, a, x, b)


@statement("luck-index", "Two counts settle where an index lies in a stretch", source=KERNEL)
def index_in_a_stretch(p: Proof) -> Claim:
    """On a line, N samples sum to A + s·N. The index is above z where its surplus is positive.
    That holds between two counts at which it does. And once the surplus falls, it stays down."""
    start, slope, level, width, a, count, b = p.numbers("A s z w a N b")
    p.given("Three counts, and the bonus's width", a > 0, a < count, count < b, width >= 0)

    def surplus(samples: Term) -> Term:
        return index_surplus(start + slope * samples, samples, level, width, sqrt(samples))

    bent = p.use(root_is_concave, a, count, b)
    p.use(scaled, width, bent.lhs, bent.rhs)
    first, middle, last = (p.let(f"f{k}", surplus(x)) for k, x in enumerate((a, count, b), 1))
    chord = (b - count) * first + (count - a) * last <= (b - a) * middle
    p.show("So does the surplus", chord)
    p.use(chord_signs, count - a, b - count, first, middle, last)
    index = (start + slope * count) / count + width / sqrt(count)
    return [
        equal(surplus(count), (index - level) * count),
        implies([first > 0, last > 0], middle > 0),
        implies(middle <= first, last <= middle),
    ]


@lemma("A value above a chord", "u v f₁ f₂ f₃")
def chord_signs(p: Proof, u: Term, v: Term, first: Term, middle: Term, last: Term) -> Claim:
    p.given("The chord", u > 0, v > 0, v * first + u * last <= (u + v) * middle)
    return [implies([first > 0, last > 0], middle > 0), implies(middle <= first, last <= middle)]


@statement("luck-last-play", "What an action earns before its last play", source=KERNEL)
def last_play(p: Proof) -> Claim:
    (plays,), (reward, payoff) = p.integers("N"), p.sequences("r ℓ")
    slope, per_play, offset, weight, best, rate = p.numbers("κ γ η λ B ν")
    level, width, past, past_total, guess = p.numbers("z w P M s")
    line = slope, per_play, offset
    p.given("The signs", weight >= 0, width >= 0, guess > 0, past >= 0, plays >= 1)
    priced = every(1, plays, lambda i: priced_row(payoff(i), reward(i), weight, line) <= best)
    p.given("B bounds each row's price, and so each mixture's", priced)
    count, means = past + plays, total(1, plays, lambda i: reward(i))
    luckiest = past_total + line[0] * means + line[1] * plays + line[2]
    reached = index_surplus(luckiest, count, level, width, sqrt(count))
    p.given("Even on the line, its index reached z after these N plays", reached >= 0)
    p.instance(*map(equal, (plays, past, weight, width, guess), (1, 0, 0, 0, 1)))

    spelled = every(
        1, plays, lambda i: payoff(i) + weight * line[0] * reward(i) + weight * line[1] <= best
    )
    p.summed("Add the plays", spelled)
    root = root_at_most(count, guess)
    p.use(root_tangent, count, guess)
    p.use(scaled, weight * width, sqrt(count), root)
    p.use(scaled, weight, 0, reached)
    unearned = index_surplus(past_total + line[2], count, level, width, root)
    bound = priced_surplus(plays, best, rate, weight, unearned)
    on_line = line_total(line, reward(1), 1) - line[2]
    return [
        total(1, plays, lambda i: payoff(i)) - plays * rate <= bound,
        # Nothing is given away: the tangent touches, and the price is the Lagrangian's.
        equal(root_at_most(guess**2, guess), guess),
        equal(priced_row(payoff(1), reward(1), weight, line), payoff(1) + weight * on_line),
        equal(bound - weight * unearned, plays * (best - rate)),
    ]


@statement("luck-starving", "No mixture starves an action more cheaply than a row", source=KERNEL)
def starving(p: Proof) -> Claim:
    """The index's surplus is concave in the plays n of each row, and positive after K plays of
    any one row alone. So it is down only once the shares n/K sum to 1."""
    (rows,), (rate, bound), (plays, enough, payoff) = (
        p.integers("m"),
        p.numbers("ν B"),
        p.sequences("n K ℓ"),
    )

    def alone(i: Term) -> Term:
        return starving_surplus(rate, [(enough(i), payoff(i))], REAL)

    p.given("The rows", rows >= 1, every(1, rows, lambda i: [plays(i) >= 0, enough(i) >= 1]))
    p.given("B is the best row's surplus", bound <= 0, every(1, rows, lambda i: alone(i) <= bound))
    shares = total(1, rows, lambda i: plays(i) / enough(i))
    p.given("The index is down", shares >= 1)
    p.instance(*map(equal, (rows, plays(1), enough(1)), (1, 1, 1)))
    each = every(
        1, rows, lambda i: plays(i) * payoff(i) - rate * plays(i) <= bound * (plays(i) / enough(i))
    )
    with p.each("Each row", each) as i:
        p.use(scaled, plays(i) / enough(i), alone(i), bound)
    summed = p.summed("Add the rows", each)
    p.use(scaled, -bound, 1, shares)
    two = [(enough(i), payoff(i)) for i in (1, 2)]
    best = larger(*(count * (value - rate) for count, value in two))
    return [summed.lhs <= bound, equal(starving_surplus(rate, two, REAL), best)]


@lemma("An excess over a cap is convex in the warm-up's plays", "x W K d D")
def excess_is_convex(p: Proof, x: Term, warm_up: Term, cap: Term, loss: Term, most: Term) -> Claim:
    p.given("The plays", x >= 0, x <= warm_up, warm_up > 0, cap >= 0, loss >= 0)
    p.given("D bounds the whole warm-up's cost", most >= 0, (warm_up - cap) * loss <= most)
    p.use(scaled, x, (warm_up - cap) * loss, most)
    p.use(scaled, cap * loss, x, warm_up)
    p.show("So", warm_up * larger(x - cap, 0) * loss <= most * x, cases=[x >= cap])
    p.use(scaled, 1 / warm_up, warm_up * larger(x - cap, 0) * loss, most * x)
    return larger(x - cap, 0) * loss <= most / warm_up * x


@statement("luck-warm-up", "A warm-up costs most if one action takes it all", source=KERNEL)
def warm_up_cost(p: Proof) -> Claim:
    """Plays and caps are counted after the opening. Only poor actions, with ℓ ≤ ν, are listed."""
    (n,), (rounds, rate, most), (plays, cap, payoff) = (
        p.integers("n"),
        p.numbers("W ν D"),
        p.sequences("x K ℓ"),
    )
    is_poor = every(
        1, n, lambda k: [plays(k) >= 0, plays(k) <= rounds, cap(k) >= 0, payoff(k) <= rate]
    )
    p.given("The actions", n >= 1, rounds > 0, is_poor)
    p.given("They share the warm-up", total(1, n, lambda k: plays(k)) <= rounds)

    def alone(k: Term) -> Term:
        return warm_up_loss(rounds, rate, [(cap(k), payoff(k))], REAL)

    p.given("D is the most for one action", most >= 0, every(1, n, lambda k: alone(k) <= most))

    def cost(k: Term) -> Term:
        return larger(plays(k) - cap(k), 0) * (rate - payoff(k))

    each = every(1, n, lambda k: cost(k) <= most / rounds * plays(k))
    with p.each("Each action", each) as k:
        p.use(excess_is_convex, plays(k), rounds, cap(k), rate - payoff(k), most)
    p.summed("Add the actions", each)
    p.use(scaled, most / rounds, total(1, n, lambda k: plays(k)), rounds)
    reached = equal(alone(1), larger((rounds - cap(1)) * (rate - payoff(1)), 0))
    return [total(1, n, cost) <= most, reached]
