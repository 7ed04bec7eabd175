"""What an action's last play demands of the plays before it: kernel/ucb/ceiling.py."""

from certify.formulas.attack import lagrangian
from certify.formulas.bounds import (
    constrained_surplus,
    plays_before_last,
    rewards_needed,
    scaled_level,
    secant,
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
    ln,
    sqrt,
    statement,
    total,
)

from .._index import KERNEL, scaled


@lemma("An index reaches z exactly if it has the rewards needed", "z N M S w")
def rewards_suffice(p: Proof, *symbols: Term) -> Claim:
    """M is the total of the past, and S that of the new rewards."""
    level, count, past_total, rewards, width = symbols
    p.given("A played action", count >= 1)
    most = (past_total + rewards) / count + width / sqrt(count)
    needed = rewards_needed(level, count, past_total, width, REAL)
    return [
        equal(rewards - needed, count * (most - level)),
        implies(most >= level, rewards >= needed),
    ]


@statement("bounds-last-play", "The surplus of the plays before an action's last", source=KERNEL)
def last_play(p: Proof) -> Claim:
    (plays,), (payoff, reward) = p.integers("q"), p.sequences("u r")
    weight, rate, per_play, level, past, past_total, width = p.numbers("λ ν g z P M w")
    each = every(1, plays, lambda j: lagrangian(payoff(j), weight, reward(j)) - rate <= per_play)
    p.given("Play j pays the leader u and the follower r", plays >= 0, weight >= 0, each)
    count, rewards = past + plays, total(1, plays, lambda j: reward(j))
    p.given("The past has P samples that sum to M", count >= 1)
    p.given(
        "The next play has an index of at least z, so by `bounds-index-range`",
        (past_total + rewards) / count + width / sqrt(count) >= level,
    )
    p.instance(*map(equal, (plays, past, weight), (1, 0, 0)))
    needed = rewards_needed(level, count, past_total, width, REAL)
    p.summed("Add the plays", each)
    p.use(rewards_suffice, level, count, past_total, rewards, width)
    p.use(scaled, weight, needed, rewards)
    bound = constrained_surplus(plays, per_play, weight, needed)
    bounded = total(1, plays, lambda j: payoff(j)) - plays * rate <= bound
    p.show("So", bounded, cases=[plays >= 1])
    return [bounded, equal(bound, plays * per_play - weight * needed)]


@statement("bounds-earlier-plays", "How many plays come before an action's last", source=KERNEL)
def earlier_plays(p: Proof) -> Claim:
    plays, fewest, opening, rounds, lead_in = p.numbers("q a f T ℓ")
    p.given(
        "The action has at least a plays, and f in the opening",
        plays + 1 >= fewest,
        plays >= opening,
    )
    p.given("The last, after q others, is in round q + ℓ or later", plays + lead_in <= rounds)
    least, most = plays_before_last(fewest, opening, rounds, lead_in, REAL)
    return [
        least <= plays,
        plays <= most,
        implies(equal(plays + 1, fewest) | equal(plays, opening), equal(least, plays)),
        implies(equal(plays + lead_in, rounds), equal(most, plays)),
    ]


@lemma("N·√(ln t) is convex, where the clock t is d ≥ 0 ahead of N", "d x y z")
def level_term_is_convex(p: Proof, ahead: Term, x: Term, y: Term, z: Term) -> Claim:
    p.given("Three clocks", ahead >= 0, x >= 2, x <= y, y <= z)
    p.show("ln 2 is above ½", 2 * ln(2) > 1)
    return p.concave(
        "Its negative is concave",
        lambda t: -(t - ahead) * sqrt(ln(t)),
        x,
        y,
        z,
        using=lambda t: [t >= 2, 2 * ln(t) >= 1, ln(t) > 0],
    )


@lemma("A root is concave", "x y z")
def root_is_concave(p: Proof, x: Term, y: Term, z: Term) -> Claim:
    p.given("Three counts", x >= 1, x <= y, y <= z)
    return p.concave("Its second derivative", sqrt, x, y, z)


@statement("bounds-concavity", "The bound on that surplus is concave in the plays", source=KERNEL)
def concavity(p: Proof) -> Claim:
    weight, per_play, start, pivot, last, width = p.numbers("λ g a π t₂ w")
    past, past_total, ahead, x, y, z = p.numbers("P M d x y z")
    p.given("Without scaling, π is a", weight >= 0, start >= pivot, width >= 0, last >= 2)
    p.given("Three counts of samples", x >= 1, x <= y, y <= z)
    p.given("The earliest clock is d ahead of the count", ahead >= 0, x + ahead >= 2)

    def surplus(count: Term) -> Term:
        level = scaled_level(start, pivot, count + ahead, last, REAL)
        needed = rewards_needed(level, count, past_total, width, REAL)
        return constrained_surplus(count - past, per_play, weight, needed)

    bent = p.use(level_term_is_convex, ahead, x + ahead, y + ahead, z + ahead)
    rooted = p.use(root_is_concave, x, y, z)
    p.use(scaled, weight * (start - pivot) / sqrt(ln(last)), bent.lhs, bent.rhs)
    p.use(scaled, weight * width, rooted.lhs, rooted.rhs)
    return (z - y) * surplus(x) + (y - x) * surplus(z) <= (z - x) * surplus(y)


@statement(
    "bounds-secant",
    "Two neighbours bound a concave sequence on their side",
    source=KERNEL,
    coq="under_lines",
)
def under_secant(p: Proof) -> Claim:
    here, neighbour, far, steps, room = p.numbers("F₀ F₁ F_j j J")
    p.given("A count that is j steps away, out of at most J", steps >= 1, steps <= room)
    p.given("`bounds-concavity` at 0, 1 and j steps", (steps - 1) * here + far <= steps * neighbour)
    bounded = far <= larger(here, secant(here, neighbour, room))
    p.show("The line is highest at an end", bounded, cases=[neighbour >= here])
    return [
        bounded,
        equal(secant(here, neighbour, 0), here),
        equal(secant(here, neighbour, 1), neighbour),
    ]
