"""The ceiling's cells, and how their accounts add up: kernel/ceiling.py."""

from certify.formulas.bounds import forced_plays, scaled_level
from certify.symbolic import REAL, Proof, equal, ln, sqrt, statement

from .._index import KERNEL, root_rises, scaled
from .bounds_outlook import samples_forced


@statement(
    "bounds-scaling",
    "Indices scaled about a pivot to the last clock",
    source=KERNEL,
    hypotheses="An index I at the clock t is scaled to π + (I − π)·√(ln t₂/ln t), where t₂ is the "
    "last clock. The pivot π is at most the level and every action's least mean m.",
    conclusion="Scaling lowers no played index. A scaled index is z exactly if I is the scaled "
    "level. If it is at most z, then m + e·√(ln t₂/N) ≤ z, as if the round were the last.",
)
def scaling(p: Proof) -> None:
    pivot, level, clock, last = p.numbers("π z t t₂")
    p.given("The clocks", clock >= 2, clock <= last)
    p.show("Their logarithms", ln(clock) > 0, ln(clock) <= ln(last))
    p.use(root_rises, ln(clock), ln(last))
    needed = scaled_level(level, pivot, clock, last, REAL)
    stretch = sqrt(ln(last) / ln(clock))
    p.show("The scaled level scales back to z", equal(pivot + (needed - pivot) * stretch, level))
    p.show("The factor is at least 1", stretch >= 1)

    with p.part("So the first cell may start at the level"):
        p.given("The level is above the pivot", level >= pivot)
        p.use(scaled, level - pivot, 1, stretch)
        p.show("Scaling raises it", pivot + (level - pivot) * stretch >= level)

    with p.part("An index at or below the scaled level"):
        mean, c, count = p.numbers("m e N")
        p.given("Its mean is above the pivot", mean >= pivot, c >= 0, count >= 1)
        least = mean + c * sqrt(ln(clock) / count)
        p.given("By `bounds-index-range`", least <= needed)
        shrink, at_last = sqrt(ln(clock) / ln(last)), mean + c * sqrt(ln(last) / count)
        p.show("The inverse factor", shrink > 0, shrink <= 1)
        p.use(scaled, mean - pivot, shrink, 1)
        p.show("It takes the last bonus to this one", shrink * (at_last - mean) <= least - mean)
        shrunk = p.show("Shrink both sides", shrink * (level - at_last) >= 0)
        p.show("So", at_last <= level, using=[shrunk, shrink > 0])


@statement(
    "bounds-ceiling",
    "No leader beats the largest total of a cell",
    source=KERNEL,
    hypotheses="The least played index, after the opening and the warm-up, lies in a cell [a, b]. "
    "An action's surplus is what the leader earns from it, less ν for each play. It is at most "
    "S_k by its best row, by `bounds-exploring` or by `bounds-last-play`.",
    conclusion="In the round of that index each action has at least w²/(b − m)² samples, and the "
    "total is at most T·ν + Σ S_k.",
)
def ceiling(p: Proof) -> None:
    p.argue(
        "The warm-up ends before the horizon, so there is a least played index. It is at least the "
        "first cell's start by `bounds-level`, and the last cell has no end. When it is played, no "
        "index is above it."
    )
    with p.part("The samples that this round must have"):
        c2, early, clock, end, mean, count = p.numbers("e² u t b m N")
        p.given("u is known to be no later than its clock", c2 >= 0, early >= 2, early <= clock)
        p.given("An action", count >= 1, end > mean)
        p.given("Its index is at most b", mean + sqrt(c2 * ln(clock) / count) <= end)
        p.use(scaled, c2 / count, ln(early), ln(clock))
        p.use(root_rises, c2 * ln(early) / count, c2 * ln(clock) / count)
        p.use(samples_forced, c2 * ln(early), end, mean, count)
        p.show("So", count >= forced_plays(c2 * ln(early), end, mean))
        p.argue(
            "Counts are whole, so this rounds up. Their sum fixes the clock, so it gives a later "
            "u, and the step may be repeated. With `bounds-scaling`, u is the last clock at once."
        )

    with p.part("The surplus by the best row"):
        best, fewest, plays, most = p.numbers("s a N b")
        p.given("N plays each earn at most s over ν", fewest <= plays, plays <= most)
        with p.part("A gain is largest with the most plays"):
            p.given("The sign", best >= 0)
            p.use(scaled, best, plays, most)
        with p.part("A loss is least with the fewest"):
            p.given("The sign", best <= 0)
            p.use(scaled, -best, fewest, plays)
        p.argue("An action with no play after the warm-up has at most its free plays as b.")

    (rate,) = p.numbers("ν")
    with p.induction(
        "Action by action, the total stays below T·ν + Σ S_k",
        {"T": 0, "total": 0, "ΣS": 0},
        lambda rounds, total, surpluses: [total <= rounds * rate + surpluses],
    ) as actions:
        rounds, total, surpluses = actions.state
        plays, earned, surplus = p.numbers("N earned S")
        p.given("The next action", earned - plays * rate <= surplus)
        actions.to(rounds + plays, total + earned, surpluses + surplus)
