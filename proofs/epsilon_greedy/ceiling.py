"""The ceiling and the guarantee against ε-greedy."""

from certify.formulas.epsilon_greedy import (
    explored_value,
    free_rounds,
    greedy_value,
    noise_allowance,
    past_surplus,
    risk_exponent,
    rival_surplus,
    waived_surplus,
)
from certify.symbolic import REAL, Claim, Proof, equal, larger, smaller, statement

from .._index import KERNEL, scaled


@statement("greedy-rival", "A rival's mean stays above a level", source=KERNEL)
def rival(p: Proof) -> Claim:
    plays, later = p.integers("N₀ N")
    count, mean, level, margin, rewards, noise = p.numbers("count mean θ s rewards noise")
    p.given("It has been played enough", count >= 0, plays >= 0, later >= plays, count + plays > 0)
    surplus = p.let("A", rival_surplus(past_surplus(count, mean, level), plays, margin))
    p.given("The kernel's conditions", margin >= 0, surplus >= 0)
    slope = p.let("b", smaller(margin, surplus / (2 * larger(plays, 1))))
    start = surplus - slope * plays
    p.given(
        "Each of its N rewards has a mean of θ + s", rewards >= later * (level + margin) - noise
    )
    p.given("Their noise stays under a line", noise <= start + slope * later)
    p.assume(
        "Hoeffding's lemma and Ville's inequality",
        "for a, b ≥ 0, the noise in the first N rewards in [0, 1] exceeds a + b·N, for any N, with "
        "a chance of at most exp(−8·a·b). Exact rewards have no noise",
    )
    p.show(
        "A is the surplus of N₀ such plays",
        equal(surplus + count * level, count * mean + plays * margin),
    )
    p.show("The slope", slope >= 0, slope <= margin, slope * 2 * larger(plays, 1) <= surplus)
    p.use(scaled, slope, plays, larger(plays, 1))
    p.use(scaled, margin - slope, plays, later)
    exponent = risk_exponent(surplus, plays, margin, REAL)
    p.instance(equal(plays, 1), equal(later, 1), equal(count, 0), equal(margin, 1))
    return [
        start >= 0,
        equal(exponent, 8 * start * slope),
        count * mean + rewards >= level * (count + later),
    ]


@statement("greedy-last-play", "What a greedy action must have been paid", source=KERNEL)
def last_play(p: Proof) -> Claim:
    count, mean, level, least, plays, paid, noise, last = p.numbers(
        "count mean θ least N paid noise u"
    )
    wait, rounds, failed, surplus = p.numbers("wait T failed X")
    p.given("The action's N plays before its last greedy one", plays >= 0, paid >= plays * least)
    p.given("That play, and the largest noise so far", last >= least, noise >= 0)
    p.given("Whether the rival's mean ever fails", wait >= 0, rounds >= 0, failed >= 0)
    is_kept = count * mean + paid + noise >= level * (count + plays)
    p.given(
        "Its mean was at least the rival's, unless the rival was still awaited or had failed",
        is_kept | (plays <= wait + rounds * failed),
    )
    p.given(
        "X counts those plays, and later ones only above θ",
        surplus >= paid + last - level * (plays + 1),
    )
    p.argue(
        "In the second case N counts only greedy plays, since the others cannot lower X. "
        "The conclusion is linear in `wait`, `failed` and `noise`. The first has a mean of at most "
        "N₀·n/ε, since exploring alone plays the rival, and the second of at most the risk."
    )
    short = larger(level - least, 0)
    p.use(scaled, plays, level - least, short)
    p.show("The free rounds", wait + rounds * failed >= 0, short * (wait + rounds * failed) >= 0)
    with p.part("The rival did not bind"):
        p.given("The case", plays <= wait + rounds * failed)
        p.use(scaled, short, plays, wait + rounds * failed)
    free, past = free_rounds(wait, rounds, failed), past_surplus(count, mean, level)
    waived = waived_surplus(free, level, least, past, REAL)
    either = short * (wait + rounds * failed) + larger(count * (mean - level), 0)
    p.show("Allow for both cases, and for the last play", equal(waived, either + short))
    return surplus >= -waived - noise


@statement("greedy-ceiling", "The surpluses bound a total against ε-greedy", source=KERNEL)
def ceiling(p: Proof) -> Claim:
    payoff, weight, reward, high, level = p.numbers("L λ u high θ")
    rounds, squares, noise, plays = p.numbers("T squares noise N")
    p.given("One play, in a box", weight >= 0, reward <= high)
    p.given("The horizon and Σλ²", rounds >= 0, squares >= 0, plays >= 0, plays <= rounds)
    p.assume(
        "Doob's inequality",
        "the largest noise in an action's 0/1 rewards has a mean square of at most its mean count "
        "of plays. By Cauchy and Schwarz, the mean of their sum, weighted by λ, is `noise`",
        noise * noise <= squares * plays,
    )
    p.argue(
        "Add Σ_j λ_j·X_j to the total. The leader does not see the draw, so a round's mean is "
        "explored(ε, the greedy value, the mean explored value). That is convex in the mixture, so "
        "the best row bounds it. Then greedy-last-play bounds each −X_j in expectation."
    )
    p.use(scaled, weight, reward - level, high - level)
    p.use(scaled, weight, larger(reward - level, 0), larger(high - level, 0))
    p.use(scaled, squares, plays, rounds)
    allowance = noise_allowance(rounds, squares, REAL)
    p.show("The allowance", rounds * squares >= 0, equal(allowance * allowance, rounds * squares))
    greedy = greedy_value(payoff, weight, reward, level)
    drawn = explored_value(payoff, weight, reward, level, REAL)
    return [
        equal(greedy - payoff, weight * (reward - level)),
        equal(drawn - payoff, weight * larger(reward - level, 0)),
        greedy <= greedy_value(payoff, weight, high, level),
        drawn <= explored_value(payoff, weight, high, level, REAL),
        noise <= allowance,
    ]


@statement("greedy-guarantee", "The least rewards bound the guarantee in a box", source=KERNEL)
def guarantee(p: Proof) -> Claim:
    weight, reward, low, level = p.numbers("λ u low θ")
    p.given("A weight of at most 1", weight >= 0, weight <= 1, low <= reward)
    p.use(scaled, 1 - weight, low, reward)
    p.use(scaled, weight, larger(reward - level, 0), larger(low - level, 0) + reward - low)
    return [
        greedy_value(-reward, weight, reward, level) <= greedy_value(-low, weight, low, level),
        explored_value(-reward, weight, reward, level, REAL)
        <= explored_value(-low, weight, low, level, REAL),
    ]
