"""With noise or a range of c, the state at the switch lies in a box: kernel/exploration.py.

Plays are counted from round 1. P is an action's count before it, and the clock is the round plus o.
"""

from itertools import product

from certify.formulas.ucb import bonus, index, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import KERNEL, bonus_falls, bonus_rises, linear_between, mean_between, root_rises

EVENT = "The noise event holds, and `noise-error` bounds each mean's error."


def _observed(p: Proof, name: str, side: int, past: Term, *plays: Term) -> tuple[Term, Term]:
    """An action's observed mean at the middle count, and its bound from the counts at the ends.

    `side` is 1 for a lower bound, and −1 for an upper one.
    """
    mean, reward, bound, error, seen = p.numbers(
        " ".join(f"{symbol}{name}" for symbol in ("μ", "r", "m", "e", "μ̂"))
    )
    first, now, last = (mean_after(past, mean, count, reward) for count in plays)
    p.given("m bounds the mean at both ends", *(side * (end - bound) >= 0 for end in (first, last)))
    p.given("Noise moves it by at most e", side * (seen - now) >= -error)
    p.use(mean_between, past, side * mean, side * reward, *plays, side * bound)
    p.show("So the observed mean is bounded", side * (seen - bound) >= -error)
    return seen, bound - side * error


@statement(
    "range-of-c",
    "The ends of a range of c settle one comparison",
    source=KERNEL,
    hypotheses="For two fixed states, one index leads the other by more than an error e at both "
    "ends of a range of c.",
    conclusion="It does so at every c in the range. Δ itself is not monotone in c, so the box "
    "must hold every state that the range can produce.",
)
def range_of_c(p: Proof) -> None:
    low, c2, high, ahead, error, t, count, other_t, other = p.numbers("c₀² c² c₁² d e t N t′ N′")
    p.given("A c in the range", low > 0, low <= c2, c2 <= high)
    p.given("Two states", t >= 1, count >= 1, other_t >= 1, other >= 1)

    def lead(c2: Term) -> Term:
        return index(ahead, c2, t, count, REAL) - bonus(c2, other_t, other, REAL) - error

    p.given("The kernel's test", lead(low) > 0, lead(high) > 0)
    p.use(root_rises, low, c2)
    p.use(root_rises, c2, high)
    slope = bonus(1, t, count, REAL) - bonus(1, other_t, other, REAL)
    p.use(linear_between, ahead - error, slope, sqrt(low), sqrt(c2), sqrt(high))
    p.show("The lead is linear in c", lead(c2) > 0)


@statement(
    "box-caps",
    "No rival passes its cap in the honeypot",
    source=KERNEL,
    hypotheses=f"{EVENT} For each rival at its cap, and each stretch a..b of the target's plays, "
    "the target's least index is above the rival's largest.",
    conclusion="No rival is played more often than its cap in rounds 1..τ.",
)
def caps_hold(p: Proof) -> None:
    p.argue(
        "Take the first round in which a rival at its cap is played. Until then the rivals' plays "
        "S lie between S₀, that cap and the opening, and S₁, the sum of the caps."
    )
    past, a, plays, b, low, others, high, offset = p.numbers("P a k b S₀ S S₁ o")
    p.given("The target has k plays", past >= 0, past + a >= 1, a <= plays, plays <= b)
    p.given("The clock is ahead of its count", low <= others, others <= high, low + offset >= past)
    c2, tau, count, rival = p.numbers("c² τ N_j μ̂_j")
    now = plays + others + 1
    p.given("The round is in the honeypot", c2 > 0, now <= tau, count >= 1)
    p.show("So no later stretch is needed", plays <= tau - 1 - low)

    seen, least = _observed(p, "*", 1, past, a, plays, b)
    earliest = plays + low + 1 + offset
    p.use(bonus_rises, c2, earliest, now + offset, past + plays, past + plays)
    p.use(bonus_falls, c2, earliest, past + plays, b - plays)
    for latest in (tau, b + high + 1):
        with p.part("The rival's clock is capped by either of two rounds"):
            p.given(
                "The kernel's test, with the rival's observed mean at its largest",
                index(least, c2, b + low + 1 + offset, past + b, REAL)
                > index(rival, c2, latest + offset, count, REAL),
            )
            p.use(bonus_rises, c2, now + offset, latest + offset, count, count)
            p.show(
                "The target leads, so that rival is not played",
                index(seen, c2, now + offset, past + plays, REAL)
                > index(rival, c2, now + offset, count, REAL),
            )


@statement(
    "box-forced",
    "Each rival has its fewest plays by the switch",
    source=KERNEL,
    hypotheses=f"{EVENT} The caps hold, so the target has some number of sure plays. A rival with "
    "fewer than its fewest plays leads the target before the last of them, at the earliest clock "
    "t₀ and at the latest, t₁.",
    conclusion="The rival has at least its fewest plays in rounds 1..τ.",
)
def plays_are_forced(p: Proof) -> None:
    p.argue(
        "Take the round of the target's last sure play, and suppose that the rival had too few."
    )
    past, first, plays, most, c2, count, target = p.numbers("P a k b c² N* μ̂*")
    p.given("The rival has k plays", past >= 0, past + first >= 1, first <= plays, plays <= most)
    early, t, late = p.numbers("t₀ t t₁")
    p.given("The clock of that round", c2 > 0, count >= 1, early >= 1, early <= t, t <= late)
    seen, least = _observed(p, "_j", 1, past, first, plays, most)

    def lead(clock: Term) -> Term:
        return index(least, c2, clock, past + most, REAL) - index(target, c2, clock, count, REAL)

    p.given(
        "The kernel's test, with the target's mean at its largest", lead(early) > 0, lead(late) > 0
    )
    p.use(root_rises, ln(early), ln(t))
    p.use(root_rises, ln(t), ln(late))
    slope = sqrt(c2 / (past + most)) - sqrt(c2 / count)
    p.use(linear_between, least - target, slope, *(sqrt(ln(clock)) for clock in (early, t, late)))
    p.use(bonus_rises, c2, t, t, past + most, past + plays)
    p.show(
        "The rival leads, so the target is not played after all",
        index(seen, c2, t, past + plays, REAL) > index(target, c2, t, count, REAL),
    )


def _trapped_mean(past: Term, mean: Term, alpha: Term, rho: Term, baited: Term, q: Term) -> Term:
    return mean_after(past + baited, mean_after(past, mean, baited, alpha), q, rho)


@lemma("The target's mean is least at a corner of the box", "P μ α ρ m k₀ k k₁ a q b")
def least_at_a_corner(p: Proof, *symbols: Term) -> Claim:
    past, mean, alpha, rho, least, low, baited, high, a, q, b = symbols
    p.given("k plays in the honeypot", past >= 0, past + low >= 1, low <= baited, baited <= high)
    p.given("And q in the trap", a >= 0, a <= q, q <= b)

    def reaches(baited: Term, q: Term) -> Claim:
        return _trapped_mean(past, mean, alpha, rho, baited, q) >= least

    def surplus(baited: Term, q: Term) -> Claim:
        return past * (mean - least) + baited * (alpha - least) + q * (rho - least) >= 0

    p.given("m bounds the corners", *(reaches(*at) for at in product((low, high), (a, b))))
    for at in product((low, high), (a, b)):
        p.show("The surplus over m at a corner", surplus(*at), using=[reaches(*at)])
    for end in (a, b):
        ends = [surplus(low, end), surplus(high, end)]
        p.show("It is linear in k", surplus(baited, end), using=ends, cases=[alpha >= least])
    ends = [surplus(baited, a), surplus(baited, b)]
    p.show("And in q", surplus(baited, q), using=ends, cases=[rho >= least])
    return p.show("Divide by the count", reaches(baited, q), using=[surplus(baited, q)])


@statement(
    "box-locked",
    "The lock-in holds from every state in the box",
    source=KERNEL,
    hypotheses=f"{EVENT} At the switch the target has k₀..k₁ plays, and a rival n₀..n₁. For a "
    "stretch a..b of the trap, the target's least index is above the rival's largest.",
    conclusion="The target leads that rival after each of a..b locked rounds, from any such state.",
)
def box_stays_locked(p: Proof) -> None:
    box = p.numbers("P μ α ρ m k₀ k k₁ a q b")
    past, mean, alpha, rho, least, low, baited, high, a, q, b = box
    p.given("The target's plays", past >= 0, past + low >= 1, low <= baited, baited <= high)
    p.given("The stretch", a >= 0, a <= q, q <= b)
    corners = (_trapped_mean(past, mean, alpha, rho, *at) for at in product((low, high), (a, b)))
    p.given("m is the least mean at a corner", *(corner >= least for corner in corners))
    now = p.use(least_at_a_corner, *box).lhs
    p.show(
        "That mean is the average of all its rewards",
        equal(now * (past + baited + q), past * mean + baited * alpha + q * rho),
    )
    seen, error, c2, t = p.numbers("μ̂* e* c² t")
    p.given("Its error, and the clock after the switch", seen >= now - error, t >= past + high + 1)

    rival_past, fewest, plays, most = p.numbers("P_j n₀ n n₁")
    p.given("A rival's plays", c2 > 0, rival_past >= 0, rival_past + fewest >= 1)
    p.given("Its box", fewest <= plays, plays <= most)
    rival, largest = _observed(p, "_j", -1, rival_past, fewest, plays, most)
    p.given(
        "The kernel's test",
        index(least - error, c2, t + b, past + high + b, REAL)
        > index(largest, c2, t + b, rival_past + fewest, REAL),
    )
    p.use(bonus_rises, c2, t + q, t + q, past + high + q, past + baited + q)
    p.use(bonus_falls, c2, t + q, past + high + q, b - q)
    p.use(bonus_rises, c2, t + q, t + b, rival_past + plays, rival_past + fewest)
    p.show(
        "The target leads",
        index(seen, c2, t + q, past + baited + q, REAL)
        > index(rival, c2, t + q, rival_past + plays, REAL),
    )
