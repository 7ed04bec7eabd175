"""The ceiling's cells, and how their accounts add up: kernel/ucb/ceiling.py."""

from sympy import ceiling

from certify.formulas.bounds import (
    earliest_clock,
    forced_plays,
    plain_surplus,
    scaled_level,
    squared_width,
    total_of_surpluses,
)
from certify.formulas.ucb import bonus
from certify.symbolic import REAL, Claim, Proof, equal, every, implies, ln, sqrt, statement, total

from .._index import KERNEL, root_rises, scaled
from .bounds_indices import samples_forced


@statement("bounds-scaling", "Indices stretched about a pivot to the last clock", source=KERNEL)
def scaling(p: Proof) -> Claim:
    pivot, level, early, clock, last, mean, e, count = p.numbers("π z u t t₂ m e N")
    p.given("Three clocks", early >= 2, early <= clock, clock <= last)
    p.given(
        "The pivot is below the level and an action's least mean", pivot <= level, pivot <= mean
    )
    p.given("That action's bonus is at least e·√(ln t/N)", e >= 0, count >= 1)
    needed, shrink = scaled_level(level, pivot, clock, last, REAL), sqrt(ln(clock) / ln(last))
    p.use(root_rises, ln(clock) / ln(last), 1)
    p.use(scaled, level - pivot, shrink, 1)
    p.use(scaled, (level - pivot) / sqrt(ln(last)), sqrt(ln(early)), sqrt(ln(clock)))
    now, at_last = (mean + e * sqrt(ln(t) / count) for t in (clock, last))
    with p.part("An index that stretches to at most z is so with the last round's bonus"):
        p.given("It does", now <= needed)
        p.use(scaled, mean - pivot, shrink, 1)
        p.use(scaled, 1 / shrink, shrink * at_last, shrink * level)
    return [
        equal(pivot + (needed - pivot) * sqrt(ln(last) / ln(clock)), level),
        needed <= level,
        scaled_level(level, pivot, early, last, REAL) <= needed,
        implies(now <= needed, at_last <= level),
    ]


@statement("bounds-forced", "The samples that a low index forces, and their round", source=KERNEL)
def forced(p: Proof) -> Claim:
    e2, known, clock, last, end, mean, samples, ahead = p.numbers("e² u t t₂ b m S d")
    (count,) = p.integers("N")
    p.given(
        "The clock is known to be at least u", e2 >= 0, known >= 2, known <= clock, clock <= last
    )
    p.given(
        "An action's index is at most b", count >= 1, mean + bonus(e2, clock, count, REAL) <= end
    )
    p.given("Its mean is below b", mean < end)
    p.given("The round holds t + d samples, and at least S", samples <= clock + ahead)
    squared = squared_width(e2, known, REAL)
    p.use(scaled, sqrt(e2 / count), sqrt(ln(known)), sqrt(ln(clock)))
    p.use(samples_forced, squared, end, mean, count)
    later = earliest_clock(known, samples, ahead, last, REAL)
    return [
        count >= ceiling(forced_plays(squared, end, mean)),
        equal(squared, bonus(e2, known, 1, REAL) ** 2),
        known <= later,
        later <= clock,
        implies(equal(samples, clock + ahead), equal(later, clock)),
    ]


@statement("bounds-best-row", "The surplus of a range of plays, by the best row", source=KERNEL)
def by_best_row(p: Proof) -> Claim:
    best, fewest, plays, most = p.numbers("s a N b")
    p.given("N plays each earn at most s over ν", fewest <= plays, plays <= most)
    bound = plain_surplus(best, fewest, most, REAL)
    is_reached = equal(bound, best * fewest) | equal(bound, best * most)
    p.show("By the sign of s", best * plays <= bound, is_reached, cases=[best >= 0])
    return [best * plays <= bound, is_reached]


@statement(
    "bounds-ceiling",
    "No leader beats the largest total of a cell",
    source=KERNEL,
    coq="no_leader_beats",
)
def cell_total(p: Proof) -> Claim:
    (n,), (rate,), (plays, earned) = p.integers("n"), p.numbers("ν"), p.sequences("N earned")
    bounds = p.sequences("S₁ S₂ S₃")
    p.given("Each action has N plays, and the cell has the rate ν", n >= 1)
    p.argue(
        "Some index is the least that is played in a constrained round. By `bounds-level` it lies "
        "in a cell. In its round no index is above the cell's end, and no played index is ever "
        "below the cell's start. So `bounds-forced` gives each action's fewest plays, and "
        "`bounds-best-row`, `bounds-exploring` and `bounds-last-play` bound its surplus by S₁, S₂ "
        "and S₃.",
        every(1, n, lambda k: [earned(k) - rate * plays(k) <= bound(k) for bound in bounds]),
    )

    def surplus(k: int) -> Claim:
        return total_of_surpluses(0, rate, [[bound(k) for bound in bounds]], REAL)

    shares = every(1, n, lambda k: earned(k) <= rate * plays(k) + surplus(k))
    p.summed("Add the actions", shares)
    base = total_of_surpluses(total(1, n, lambda k: plays(k)), rate, [], REAL)
    return [
        total(1, n, lambda k: earned(k)) <= base + total(1, n, surplus),
        equal(surplus(1), REAL.min(*(bound(1) for bound in bounds))),
    ]
