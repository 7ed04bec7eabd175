"""What holds of the indices against every leader: kernel/outlook.py."""

from certify.formulas.bounds import forced_plays
from certify.formulas.noise import effective_c, mean_error, radius
from certify.formulas.ucb import bonus, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import KERNEL, mean_between, quotient_rises, root_rises, scaled


@lemma("Noise moves a mean by at most R/√N, where N counts the past too", "R q N")
def error_within(p: Proof, r: Term, plays: Term, count: Term) -> Claim:
    p.given("q of the N samples are noisy", r >= 0, plays >= 0, count >= 1, plays <= count)
    p.use(root_rises, plays, count)
    p.use(scaled, r / count, sqrt(plays), sqrt(count))
    p.show("Cancel √N", equal(r * sqrt(count) / count, r / sqrt(count)))
    return p.show("So", mean_error(r, plays, count, REAL) <= r / sqrt(count))


@lemma("R/√(ln t) falls, if ln h grows no faster than 2·ln t", "σ A A′ L L′")
def radius_per_log_falls(
    p: Proof, sigma: Term, odds: Term, later_odds: Term, log: Term, later: Term
) -> Claim:
    """A and A′ are the logarithms under the radius, at the clocks with logarithms L and L′."""
    p.given("Two clocks", sigma > 0, log > 0, log <= later, odds > 0, later_odds > 0)
    p.given("The ratio does not rise", later_odds * log <= odds * later)
    p.show("Divide", 2 * later_odds / later <= 2 * odds / log)
    p.use(root_rises, 2 * later_odds / later, 2 * odds / log)
    p.use(scaled, sigma, sqrt(2 * later_odds / later), sqrt(2 * odds / log))
    first, last = sigma * sqrt(2 * odds) / sqrt(log), sigma * sqrt(2 * later_odds) / sqrt(later)
    return p.show("So", last <= first)


@statement(
    "bounds-warm-up",
    "After the warm-up, noise takes no more of c than in its first round",
    source=KERNEL,
    hypotheses="t₁ ≥ 2 is the clock of the first round after the warm-up, and t ≥ t₁. R(t) is the "
    "radius of `noise-event`, whose share is the smaller of T and 2t².",
    conclusion="c − R(t)/√(ln t) is at least c − R(t₁)/√(ln t₁).",
)
def warm_up(p: Proof) -> None:
    sigma, n, delta, c2, first, clock, share, later = p.numbers("σ n δ c² t₁ t h₁ h")
    p.given("The noise", sigma > 0, n >= 1, delta > 0, delta < 1, c2 > 0)
    p.given("The clocks and their shares", first >= 2, clock >= first, share >= 1, later >= 1)
    odds = [4 * n * h / delta for h in (share, later)]
    p.show("The odds", n * share >= 1, n * later >= 1, odds[0] > 1, odds[1] > 1)
    small, large = ln(odds[0]), ln(odds[1])
    p.show("The logarithms are positive", small > 0, large > 0, ln(first) > 0, ln(clock) > 0)
    ratio_falls = large * ln(first) <= small * ln(clock)

    with p.part("If h₁ = T, then h = T"):
        p.given("The shares agree", equal(large, small))
        p.use(scaled, small, ln(first), ln(clock))
        p.show("So the ratio falls", ratio_falls, using=[equal(large, small)])
    with p.part("If h₁ = 2t₁², then h ≤ 2t². K is ln(8n/δ)"):
        (base,) = p.numbers("K")
        at_first, at_most = equal(small, base + 2 * ln(first)), large <= base + 2 * ln(clock)
        p.given("The logarithms of those products", base >= 0, at_first, at_most)
        p.use(scaled, ln(first), large, base + 2 * ln(clock))
        p.use(scaled, base, ln(first), ln(clock))
        p.use(scaled, ln(clock), base + 2 * ln(first), small)
        p.show("So the ratio falls", ratio_falls)

    p.given("By the two cases", ratio_falls)
    p.use(radius_per_log_falls, sigma, small, large, ln(first), ln(clock))
    early, late = (
        effective_c(c2, radius(sigma, n, delta, h, REAL), t, REAL)
        for h, t in ((share, first), (later, clock))
    )
    p.show("So", early <= late)


@lemma("A bonus is at least that of a smaller c and an earlier clock", "c₁² c² t₁ t N")
def bonus_grows(p: Proof, low: Term, c2: Term, first: Term, clock: Term, count: Term) -> Claim:
    p.given("The two", low > 0, low <= c2, first >= 2, first <= clock, count >= 1)
    p.use(scaled, low, ln(first), ln(clock))
    p.use(scaled, ln(clock), low, c2)
    p.use(root_rises, low * ln(first), c2 * ln(clock))
    p.use(scaled, 1 / sqrt(count), sqrt(low * ln(first)), sqrt(c2 * ln(clock)))
    return p.show("So", bonus(c2, clock, count, REAL) >= bonus(low, first, 1, REAL) / sqrt(count))


@lemma("Noise that outweighs a bonus does most harm with the fewest samples", "ε B R w s x y")
def falls_short(
    p: Proof, error: Term, own: Term, r: Term, width: Term, short: Term, x: Term, y: Term
) -> Claim:
    p.given("x and y are the roots of the fewest samples and of the true ones", x > 0, x <= y)
    p.given("The two terms", error >= -r / y, own >= width / y, short >= 0, short >= r - width)
    p.use(quotient_rises, short, short, y, x)
    p.use(scaled, 1 / y, r - width, short)
    return p.show("So", error + own >= -short / x)


@statement(
    "bounds-index-range",
    "The range of an index after the opening and the warm-up",
    source=KERNEL,
    hypotheses="The noise event holds. The clock t is between t₁ and t₂, and c between c₁ and c₂. "
    "An action has N samples of true mean μ, P of them from its past. e = c₁ − R(t₁)/√(ln t₁).",
    conclusion="Its index is at most μ + (c₂·√(ln t₂) + R(T))/√N. It is at least μ + e·√(ln t/N), "
    "and at least μ − s/√max(P, 1) for any s ≥ 0 that is at least R(T) − c₁·√(ln t₁).",
)
def index_range(p: Proof) -> None:
    low, c2, high, first, clock, last = p.numbers("c₁² c² c₂² t₁ t t₂")
    plays, count, r, error = p.numbers("q N R ε")
    p.given("The range of c", low > 0, low <= c2, c2 <= high)
    p.given("The clock", first >= 2, first <= clock, clock <= last)
    p.given("q of the samples are noisy", plays >= 0, count >= 1, plays <= count, r >= 0)
    most = mean_error(r, plays, count, REAL)
    p.given("R is any radius from R(q) up, and ε the mean's error", -most <= error, error <= most)
    p.argue("q is below the clock and below T, and R rises, so both R(t) and R(T) will do.")
    p.use(error_within, r, plays, count)
    p.show("The logarithms", ln(first) > 0, ln(first) <= ln(clock), ln(clock) <= ln(last))
    over_mean = error + bonus(c2, clock, count, REAL)

    with p.part("From above"):
        p.use(scaled, c2, ln(clock), ln(last))
        p.use(scaled, ln(last), c2, high)
        p.use(root_rises, c2 * ln(clock), high * ln(last))
        p.use(scaled, 1 / sqrt(count), sqrt(c2 * ln(clock)), sqrt(high * ln(last)))
        p.show("So", over_mean <= (bonus(high, last, 1, REAL) + r) / sqrt(count))

    p.use(root_rises, low, c2)
    p.use(scaled, sqrt(ln(clock) / count), sqrt(low), sqrt(c2))
    with p.part("From below, with R = R(t)"):
        (e,) = p.numbers("e")
        left = effective_c(low, r, clock, REAL)
        p.given("By `bounds-warm-up`", e <= left)
        p.use(scaled, sqrt(ln(clock) / count), e, left)
        p.show(
            "What noise leaves",
            equal(left * sqrt(ln(clock) / count), bonus(low, clock, count, REAL) - r / sqrt(count)),
        )
        p.show("So", over_mean >= e * sqrt(ln(clock) / count))

    with p.part("From below, with R = R(T)"):
        short, past = p.numbers("s max(P,1)")
        width = bonus(low, first, 1, REAL)
        p.given("The shortfall", short >= 0, short >= r - width, past >= 1, past <= count)
        p.use(bonus_grows, low, c2, first, clock, count)
        p.use(root_rises, past, count)
        own = bonus(c2, clock, count, REAL)
        p.use(falls_short, error, own, r, width, short, sqrt(past), sqrt(count))


@lemma("With b ≥ 0, a·u² + b·u is least at an end of any range of u ≥ 0", "a b x y z m")
def least_at_an_end(p: Proof, a: Term, b: Term, x: Term, y: Term, z: Term, least: Term) -> Claim:
    left, middle, right = (a * u * u + b * u for u in (x, y, z))
    p.given("The range", b >= 0, x >= 0, x <= y, y <= z, left >= least, right >= least)
    rises = a * (x + y) + b >= 0
    p.show("Its rise from x to y", equal(middle - left, (y - x) * rises.lhs))
    p.show("Its rise from y to z", equal(right - middle, (z - y) * (a * (y + z) + b)))
    return p.show(
        "If it falls from x to y, then a < 0, and it falls from y to z too",
        middle >= least,
        using=[left >= least, right >= least, y - x >= 0, z - y >= 0],
        cases=[rises, a >= 0, a * (y + z) + b >= 0],
    )


@lemma("An index at or below z takes at least w²/(z − m)² samples", "w² z m N")
def samples_forced(p: Proof, squared: Term, level: Term, mean: Term, count: Term) -> Claim:
    p.given("The mean is at least m", squared >= 0, count >= 1, level > mean)
    room = sqrt(squared / count) <= level - mean
    p.given("The bonus fits under z", room)
    p.show("Square", squared / count <= (level - mean) ** 2, using=[room])
    forced = forced_plays(squared, level, mean)
    p.show("The formula solves for N", equal(forced * (level - mean) ** 2, squared))
    return p.show("So", forced <= count, using=[squared / count <= (level - mean) ** 2])


@statement(
    "bounds-level",
    "Every played index reaches the level",
    source=KERNEL,
    hypotheses="Each play of action k pays at least r_k, and `bounds-index-range` holds with "
    "e ≥ 0. Either one action's least index is at least z at its fewest plays and at T plays; or "
    "the samples that indices at z force are at least those held, at the first clock and the last.",
    conclusion="In every round after the opening and the warm-up, the played index is at least z.",
)
def level_is_kept(p: Proof) -> None:
    with p.part("One action stays up, whatever its past"):
        past, mean, reward, a, q, b, width, least = p.numbers("P μ₀ r a q b w z")
        p.given("It has from a to b plays", past >= 0, past + a >= 1, a <= q, q <= b, width >= 0)
        with p.part("Its mean is least at an end"):
            ends = [mean_after(past, mean, plays, reward) >= least for plays in (a, b)]
            p.given("Both ends", *ends)
            p.use(mean_between, past, mean, reward, a, q, b, least)
        counts = [past + plays for plays in (b, q, a)]
        p.show("The counts", counts[0] >= 1, counts[1] >= 1)
        lows = [
            mean_after(past, mean, plays, reward) + width / sqrt(past + plays)
            for plays in (b, q, a)
        ]
        p.given("Its least index reaches z at both ends", lows[0] >= least, lows[2] >= least)
        lift, units = past * (mean - reward), [1 / sqrt(count) for count in counts]
        for low, u in zip(lows, units, strict=True):
            p.show("It is quadratic in u = 1/√N", equal(low, reward + lift * u * u + width * u))
        p.use(root_rises, counts[1], counts[0])
        p.use(root_rises, counts[2], counts[1])
        p.use(least_at_an_end, lift, width, *units, least - reward)
        p.show("So", lows[1] >= least)
        p.argue("The played index is the largest, so it is at least this one.")

    with p.part("Indices that are all below z need too many samples"):
        e2, log, level = p.numbers("e² L z")
        p.given("L is the clock's logarithm", e2 >= 0, log > 0)
        with p.induction(
            "Action by action, the samples exceed L times the sum F of e²/(z − m)²",
            {"samples": 0, "F": 0},
            lambda samples, per_log: [samples >= log * per_log],
        ) as actions:
            samples, per_log = actions.state
            mean, count = p.numbers("m N")
            p.given("The next action", count >= 1, level > mean)
            below = sqrt(e2 * log / count) < level - mean
            p.given("Its index is below z", below)
            forced = forced_plays(e2, level, mean)
            squared = p.show("Square", e2 * log / count < (level - mean) ** 2, using=[below])
            p.show("So it has strictly more samples", log * forced < count, using=[squared])
            actions.to(samples + count, per_log + forced)
        p.argue("There is at least one action, so the sum is strictly larger.")

    with p.part("Two clocks settle all those between"):
        per_log, shift, first, clock, last = p.numbers("F d t₁ t t₂")
        p.given("The clocks", per_log >= 0, first >= 2, first <= clock, clock <= last, first < last)

        def excess(t: Term) -> Term:
            return per_log * ln(t) - (t + shift)

        p.given("The samples held are t + d", excess(first) >= 0, excess(last) >= 0)
        chord = p.concave("ln is concave", excess, first, clock, last)
        p.use(scaled, last - clock, 0, excess(first))
        p.use(scaled, clock - first, 0, excess(last))
        weighed = p.show("So", (last - first) * excess(clock) >= 0, using=[chord])
        p.show("Divide", excess(clock) >= 0, using=[weighed])
