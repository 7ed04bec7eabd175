"""With noise or a range of c, the state at the switch lies in a box: kernel/ucb/exploration.py.

Plays are counted from round 1. P is an action's count before it, and the clock is the round plus o.
Each statement is about any one round. The kernel's docstrings say which round is meant.
"""

from itertools import product

from certify.formulas.switch_box import (
    baited_plays,
    cap_test_rounds,
    highest_standing,
    last_sure_play,
    lowest_standing,
    sure_lead,
    trapped_standing,
)
from certify.formulas.ucb import Standing, bonus, index, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, implies, lemma, ln, sqrt, statement

from .._index import KERNEL, bonus_falls, bonus_rises, linear_between, mean_between, scaled


class _Action:
    """An action whose plays, at one reward each, lie in a range. Noise moves its mean by ε."""

    def __init__(self, p: Proof, words: str, mark: str, pays: int) -> None:
        names = " ".join(name + mark for name in ("P", "μ", "r", "a", "k", "b", "ε", "E"))
        self.past, self.mean, self.reward, *plays, self.noise, self.error = p.numbers(names)
        self.fewest, self.plays, self.most = fewest, now, most = plays
        p.given(words, self.past >= 0, self.past + fewest >= 1, fewest <= now, now <= most)
        p.given("Its noise", -self.error <= self.noise, self.noise <= self.error)
        self.rewards = self.past, self.mean, self.reward
        # Numbers that meet the hypotheses: one play without noise, and no past.
        p.instance(
            *map(equal, (self.past, fewest, most, self.error, self.reward), (0, 1, 1, 0, pays))
        )

    def mean_at(self, plays: Term) -> Term:
        return mean_after(self.past, self.mean, plays, self.reward)

    def index(self, c2: Term, clock: Term) -> Term:
        return index(self.mean_at(self.plays) + self.noise, c2, clock, self.past + self.plays, REAL)

    def lowest(self, p: Proof, most: Term, clock: Term) -> Standing:
        """The kernel's lowest standing, with what is known of its mean."""
        p.use(standings, *self.rewards, self.fewest, self.plays, most)
        return lowest_standing(*self.rewards, (self.fewest, most), clock, REAL)

    def highest(self, p: Proof, clock: Term) -> Standing:
        p.use(standings, *self.rewards, self.fewest, self.plays, self.most)
        return highest_standing(*self.rewards, (self.fewest, self.most), clock, REAL)


@statement("box-standings", "The extremes of a mean and a count over a range", source=KERNEL)
def standings(p: Proof) -> Claim:
    past, mean, reward, fewest, plays, most = p.numbers("P μ r a k b")
    p.given("An action has k plays", past >= 0, past + fewest >= 1, fewest <= plays, plays <= most)
    (low, _, low_count), (high, _, high_count) = (
        extreme(past, mean, reward, (fewest, most), 2, REAL)
        for extreme in (lowest_standing, highest_standing)
    )
    first, now, last = (mean_after(past, mean, k, reward) for k in (fewest, plays, most))
    p.use(mean_between, past, mean, reward, fewest, plays, most, low)
    p.use(mean_between, past, -mean, -reward, fewest, plays, most, -high)
    return [
        low <= now,
        now <= high,
        equal(low + high, first + last),
        equal(low_count, past + most),
        equal(high_count, past + fewest),
    ]


@statement("range-of-c", "The ends of a range of c settle one comparison", source=KERNEL)
def range_of_c(p: Proof) -> Claim:
    low, c2, high, error, other_error = p.numbers("c₁² c² c₂² E E′")
    mean, t, count, other_mean, other_t, other = p.numbers("μ t N μ′ t′ N′")
    p.given("A c in the range", low > 0, low <= c2, c2 <= high)
    p.given("Two standings", t >= 1, count >= 1, other_t >= 1, other >= 1)

    def lead(c2: Term) -> Term:
        errors = error, other_error
        return sure_lead((mean, t, count), (other_mean, other_t, other), errors, c2, REAL)

    p.given("The kernel's test", lead(low) > 0, lead(high) > 0)
    slope = bonus(1, t, count, REAL) - bonus(1, other_t, other, REAL)
    p.use(
        linear_between, mean - other_mean - error - other_error, slope, *map(sqrt, (low, c2, high))
    )
    lowest = index(mean - error, c2, t, count, REAL)
    highest = index(other_mean + other_error, c2, other_t, other, REAL)
    return [lead(c2) > 0, equal(lead(c2), lowest - highest)]


@statement(
    "box-caps",
    "While all caps hold, the target leads a rival at its cap",
    source=KERNEL,
    coq="Explores_sound",
)
def caps_hold(p: Proof) -> Claim:
    target, rival = (
        _Action(p, "The target's plays", "", 0),
        _Action(p, "The rival's plays", "′", -1),
    )
    low, others, high, offset, c2, tau = p.numbers("S₀ S S₁ o c² τ")
    p.given("The plays of all rivals", low <= others, others <= high, low + offset >= target.past)
    now = target.plays + others + 1
    p.given("The round is in the honeypot", c2 > 0, now <= tau)
    end, earliest, latest = cap_test_rounds(target.most, (low, high), tau, REAL)
    own, other = target.lowest(p, end, earliest + offset), rival.highest(p, latest + offset)
    p.given("The kernel's test", sure_lead(own, other, (target.error, rival.error), c2, REAL) > 0)
    p.instance(*map(equal, (low, high, offset, c2, tau), (1, 1, 0, 1, 3)))

    soonest, count = target.plays + low + 1 + offset, target.past + target.plays
    p.use(bonus_rises, c2, soonest, now + offset, count, count)
    p.use(bonus_falls, c2, soonest, count, end - target.plays)
    p.use(bonus_rises, c2, now + offset, latest + offset, rival.past + rival.plays, other[2])
    is_last = equal(target.plays, target.most) | equal(now, tau)
    return [
        target.index(c2, now + offset) > rival.index(c2, now + offset),
        implies([is_last, equal(others, low)], [equal(end, target.plays), equal(earliest, now)]),
        implies([is_last, equal(others, high)], equal(latest, now)),
    ]


@statement(
    "box-forced",
    "A rival with too few plays leads in a sure round",
    source=KERNEL,
    coq="Explores_sound",
)
def plays_are_forced(p: Proof) -> Claim:
    target, rival = _Action(p, "The target's plays", "", 0), _Action(p, "The rival's plays", "′", 1)
    low, others, high, offset, c2, tau = p.numbers("S₀ S S₁ o c² τ")
    before, earliest = last_sure_play((low, high), tau)
    now = target.plays + others + 1
    p.given(
        "The plays of all rivals", low <= others, others <= high, c2 > 0, earliest + offset >= 1
    )
    p.given(
        "The target is one short of the plays that the caps leave it",
        equal(now - others, tau - high),
    )

    def lead(round_: Term) -> Term:
        own, other = (
            rival.lowest(p, rival.most, round_ + offset),
            target.highest(p, round_ + offset),
        )
        return sure_lead(own, other, (rival.error, target.error), c2, REAL)

    p.given("The kernel's test", lead(earliest) > 0, lead(tau) > 0)
    p.instance(*map(equal, (low, high, offset, c2, tau), (1, 1, 0, 1, 3)))
    (least, _, most_count), (most, _, least_count) = (
        rival.lowest(p, rival.most, 2),
        target.highest(p, 2),
    )
    slope = sqrt(c2 / most_count) - sqrt(c2 / least_count)
    roots = (sqrt(ln(round_ + offset)) for round_ in (earliest, now, tau))
    p.use(linear_between, least - most - rival.error - target.error, slope, *roots)
    clock = now + offset
    p.use(bonus_rises, c2, clock, clock, most_count, rival.past + rival.plays)
    p.use(bonus_rises, c2, clock, clock, target.past + target.plays, least_count)
    return [
        rival.index(c2, clock) > target.index(c2, clock),
        equal(before, target.plays),
        implies(equal(others, low), equal(earliest, now)),
    ]


def _trapped_mean(past: Term, mean: Term, alpha: Term, rho: Term, baited: Term, q: Term) -> Term:
    return (past * mean + baited * alpha + q * rho) / (past + baited + q)


@lemma("The target's mean is least at a corner of the box", "P μ α ρ m k₀ k k₁ a q b")
def least_at_a_corner(p: Proof, *symbols: Term) -> Claim:
    past, mean, alpha, rho, least, low, baited, high, a, q, b = symbols
    p.given("k plays in the honeypot", past >= 0, past + low >= 1, low <= baited, baited <= high)
    p.given("And q in the trap", a >= 0, a <= q, q <= b)

    def reaches(baited: Term, q: Term) -> Claim:
        return _trapped_mean(past, mean, alpha, rho, baited, q) >= least

    p.given("m bounds the corners", *(reaches(*at) for at in product((low, high), (a, b))))
    for slope, (first, now, last) in (alpha - least, (low, baited, high)), (rho - least, (a, q, b)):
        with p.part("The surplus over m rises along one side"):
            p.given("Its slope", slope >= 0)
            p.use(scaled, slope, first, now)
        with p.part("Or it falls"):
            p.given("Its slope", slope < 0)
            p.use(scaled, -slope, now, last)
    return reaches(baited, q)


@statement(
    "box-locked", "The lock-in holds from every state in the box", source=KERNEL, coq="locked_leads"
)
def box_stays_locked(p: Proof) -> Claim:
    past, mean, alpha, rho, noise, error = p.numbers("P μ α ρ ε E")
    opening, fewest, others, most, tau, offset, a, q, b, c2 = p.numbers("f S₀ S S₁ τ o a q b c²")
    baited, start = tau - others, tau + 1 + offset
    p.given("The plays of all rivals at the switch", fewest <= others, others <= most)
    p.given("The target has the rest, and f in the opening", baited >= opening, past + opening >= 1)
    p.given("The clock is ahead of its count", past >= 0, fewest + offset >= past, c2 > 0)
    p.given("It has since had q rounds of the trap", a >= 0, a <= q, q <= b, noise >= -error)
    rival = _Action(p, "A rival's plays", "′", -1)
    low, high = baited_plays((fewest, most), opening, tau, REAL)
    own = trapped_standing((mean, start, past), (alpha, rho), (low, high), (a, b), REAL)
    other = rival.highest(p, start + b)
    p.given("The kernel's test", sure_lead(own, other, (error, rival.error), c2, REAL) > 0)
    p.instance(*map(equal, (past, alpha, error, opening, fewest, most), (0, 0, 0, 1, 1, 1)))
    p.instance(*map(equal, (tau, offset, b, c2), (2, 0, 0, 1)))

    now = p.use(least_at_a_corner, past, mean, alpha, rho, own[0], low, baited, high, a, q, b).lhs
    clock, count = start + q, past + baited + q
    p.use(bonus_rises, c2, clock, clock, past + high + q, count)
    p.use(bonus_falls, c2, clock, past + high + q, b - q)
    p.use(bonus_rises, c2, clock, start + b, rival.past + rival.plays, other[2])
    exact = trapped_standing((mean, start, past), (alpha, rho), (baited, baited), (q, q), REAL)
    return [
        index(now + noise, c2, clock, count, REAL) > rival.index(c2, clock),
        implies(equal(others, most), equal(low, baited)),
        implies(equal(others, fewest), equal(high, baited)),
        *map(equal, exact, (now, clock, count)),
    ]
