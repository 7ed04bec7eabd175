"""What holds of the indices against every leader: kernel/ucb/index_bounds.py."""

from certify.formulas.bounds import forced_plays, least_index, samples_missing, squared_width
from certify.formulas.noise import effective_c, noise_over_bonus, noisy_width, shortfall
from certify.formulas.ucb import bonus, mean_after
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
    ln,
    sqrt,
    statement,
    total,
)

from .._index import KERNEL, quotient_rises, scaled


@lemma("A width rises with c and with the clock", "c² c²′ t t′")
def width_rises(p: Proof, c2: Term, larger_c2: Term, clock: Term, later: Term) -> Claim:
    p.given("The two", c2 >= 0, c2 <= larger_c2, clock >= 1, clock <= later)
    p.use(scaled, sqrt(c2), sqrt(ln(clock)), sqrt(ln(later)))
    p.use(scaled, sqrt(ln(later)), sqrt(c2), sqrt(larger_c2))
    return bonus(c2, clock, 1, REAL) <= bonus(larger_c2, later, 1, REAL)


@statement("bounds-index-range", "The range of an index in a constrained round", source=KERNEL)
def index_range(p: Proof) -> Claim:
    low, c2, high, first, clock, last = p.numbers("c₁² c² c₂² t₁ t t₂")
    past, count, error, r_now, r_last, e, short = p.numbers("P N ε R(t) R(T) e s")
    p.given("The range of c", low > 0, low <= c2, c2 <= high)
    p.given("The clock", first >= 2, first <= clock, clock <= last)
    p.given("P of the action's N samples are from its past", past >= 0, past <= count, count >= 1)
    size = abs(error) * sqrt(count)
    p.given("Noise moves its mean by ε, as in `noise-error`", size <= r_now, size <= r_last)
    p.given("What is left of c, as in `bounds-warm-up`", e <= effective_c(low, r_now, clock, REAL))
    outweighs = noise_over_bonus(low, first, r_last, REAL)
    p.given("The most that noise outweighs the bonus", short >= 0, short >= outweighs)
    p.instance(equal(low, 1), equal(high, 1), equal(first, 2), equal(last, 2), equal(count, 1))

    over_mean, root = error + bonus(c2, clock, count, REAL), sqrt(count)
    width = noisy_width(high, last, r_last, REAL)
    for smaller_one in (c2, high, clock, last), (low, c2, clock, clock), (low, c2, first, clock):
        p.use(width_rises, *smaller_one)
    p.show("The error, on both sides", error * root <= size, -error * root <= size)
    p.use(scaled, 1 / root, over_mean * root, width)
    p.use(scaled, sqrt(ln(clock)), e, effective_c(low, r_now, clock, REAL))
    p.use(scaled, 1 / root, e * sqrt(ln(clock)), over_mean * root)
    p.use(scaled, 1 / root, -short, over_mean * root)
    p.use(quotient_rises, short, short, root, sqrt(larger(past, 1)))
    return [
        over_mean <= width / root,
        over_mean >= e * sqrt(ln(clock) / count),
        over_mean >= -shortfall(short, past, REAL),
        # None of the three formulas gives anything away.
        equal(width, bonus(high, last, 1, REAL) + r_last),
        equal(outweighs, r_last - bonus(low, first, 1, REAL)),
        equal(shortfall(short, past, REAL) * sqrt(larger(past, 1)), short),
    ]


@lemma("With b ≥ 0, a·u² + b·u is least at an end of any range of u ≥ 0", "a b x y z")
def least_at_an_end(p: Proof, a: Term, b: Term, x: Term, y: Term, z: Term) -> Claim:
    p.given("The range", b >= 0, x >= 0, x <= y, y <= z)
    left, middle, right = (a * u * u + b * u for u in (x, y, z))
    with p.part("It rises from x to y"):
        p.given("Its slope", a * (x + y) + b >= 0)
        p.use(scaled, y - x, 0, a * (x + y) + b)
    with p.part("Otherwise a < 0, and it falls from y to z too"):
        p.given("Its slope", a * (x + y) + b < 0)
        p.show("The sign", a < 0)
        p.use(scaled, -a, x, z)
        p.use(scaled, z - y, a * (y + z) + b, 0)
    return (middle >= left) | (middle >= right)


@statement("bounds-least-index", "An index is least at an end of a range of plays", source=KERNEL)
def index_is_least_at_an_end(p: Proof) -> Claim:
    past, mean, reward, a, q, b, width, short = p.numbers("P μ₀ r a q b w s")
    p.given("An action has q plays that pay r", past >= 0, past + a >= 1, a <= q, q <= b)
    p.given("Its bonus is w/√N, and it may fall short by s", width >= 0)

    def index_at(plays: Term) -> Term:
        return mean_after(past, mean, plays, reward) + width / sqrt(past + plays) - short

    lift, units = past * (mean - reward), [1 / sqrt(past + plays) for plays in (b, q, a)]
    for plays, u in zip((b, q, a), units, strict=True):
        quadratic = reward + lift * u * u + width * u - short
        p.show("It is quadratic in u = 1/√N", equal(index_at(plays), quadratic))
    p.use(quotient_rises, 1, 1, sqrt(past + b), sqrt(past + q))
    p.use(quotient_rises, 1, 1, sqrt(past + q), sqrt(past + a))
    p.use(least_at_an_end, lift, width, *units)
    ends = [(plays, width / sqrt(past + plays)) for plays in (a, b)]
    least = least_index(past, mean, reward, ends, short, REAL)
    return [index_at(q) >= least, equal(least, index_at(a)) | equal(least, index_at(b))]


@lemma("An index is at most z exactly if it has w²/(z − m)² samples", "w² z m N")
def samples_forced(p: Proof, squared: Term, level: Term, mean: Term, count: Term) -> Claim:
    p.given("The mean is below z", squared >= 0, count >= 1, level > mean)
    own, forced = sqrt(squared / count), forced_plays(squared, level, mean)
    with p.part("If the bonus fits under z"):
        p.given("It does", own <= level - mean)
        p.use(scaled, count * (level - mean + own), own, level - mean)
        p.show("So", forced <= count)
    with p.part("If it is strictly under z"):
        p.given("It is", own < level - mean)
        p.show("Square", squared / count < (level - mean) ** 2, using=[own < level - mean])
        p.show("So", forced < count)
    return [
        implies(mean + own <= level, forced <= count),
        implies(mean + own < level, forced < count),
        equal(forced * (level - mean) ** 2, squared),
    ]


@lemma("If samples are missing at two clocks, they are at every clock between", "F d t₁ t t₂")
def missing_between(p: Proof, *symbols: Term) -> Claim:
    per_log, ahead, first, clock, last = symbols
    early, now, late = (samples_missing(per_log, t, ahead, REAL) for t in (first, clock, last))
    p.given("The clocks", per_log >= 0, first >= 2, first <= clock, clock <= last)
    p.given("The ends", early >= 0, late >= 0)
    for end in first, last:
        tangent = p.ln_tangent(clock, end)
        p.use(scaled, per_log, tangent.lhs, tangent.rhs)
    for slope, span in (per_log / clock - 1, clock - first), (1 - per_log / clock, last - clock):
        with p.part("Its tangent at t is no higher at one of the ends"):
            p.given("The slope", slope >= 0)
            p.use(scaled, span, 0, slope)
    return now >= 0


@statement("bounds-level", "Every played index reaches the level", source=KERNEL, coq="Keeps_sound")
def level_is_kept(p: Proof) -> Claim:
    (n,), (mean, count) = p.integers("n"), p.sequences("m N")
    e2, first, clock, last, ahead, level, played = p.numbers("e² t₁ t t₂ d z I")
    p.given("The clock of a constrained round", e2 >= 0, first >= 2, first <= clock, clock <= last)
    held = total(1, n, lambda k: count(k))
    p.given("Its samples", n >= 1, every(1, n, lambda k: count(k) >= 1), equal(held, clock + ahead))
    squared = squared_width(e2, clock, REAL)
    p.given(
        "The played index is the largest, and each mean is at least m",
        every(1, n, lambda k: played >= mean(k) + sqrt(squared / count(k))),
    )

    def forced(k: Term) -> Term:
        return forced_plays(e2, level, mean(k))

    def per_log(actions: Term) -> Term:
        return total(1, actions, forced)

    ends = [samples_missing(per_log(n), t, ahead, REAL) >= 0 for t in (first, last)]
    p.given("The kernel's test", every(1, n, lambda k: mean(k) < level), *ends)
    p.instance(
        *map(
            equal, (n, e2, first, last, count(1), mean(1), level, played), (1, 4, 2, 2, 1, 0, 1, 2)
        )
    )

    with p.part("Suppose that all indices are below z"):
        p.given("Even the played one", played < level)
        each = every(1, n, lambda k: ln(clock) * forced(k) < count(k))
        with p.each("Each action has more samples than z forces", each) as k:
            p.use(samples_forced, squared, level, mean(k), count(k))
        p.summed("None is negative", every(1, n, lambda k: forced(k) >= 0))
        p.summed(
            "Add all but the last", every(1, n - 1, lambda k: ln(clock) * forced(k) <= count(k))
        )
        p.use(scaled, ln(clock), per_log(n), per_log(n - 1) + forced(n))
        p.show("With the last", each.at(n), ln(clock) * per_log(n) < held)
        p.use(missing_between, per_log(n), ahead, first, clock, last)
        p.show("But the round does not have so many", played >= level)
    missing = samples_missing(per_log(n), clock, ahead, REAL)
    return [played >= level, equal(missing, ln(clock) * per_log(n) - held)]
