"""What an action's last play demands of the plays before it: kernel/ceiling.py."""

from certify.formulas.attack import lagrangian
from certify.formulas.bounds import rewards_needed, scaled_level
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import KERNEL, root_rises, scaled


@lemma("An index that reaches z needs rewards", "z N M S w")
def rewards_suffice(
    p: Proof, level: Term, count: Term, past_total: Term, rewards: Term, width: Term
) -> Claim:
    """M is the total of the past, and S that of the new rewards."""
    p.given("A played action", count >= 1)
    most = (past_total + rewards) / count + width / sqrt(count)
    p.given("The most that its index can be", most >= level)
    needed = rewards_needed(level, count, past_total, width, REAL)
    p.show("The formula solves for S", equal(rewards - needed, count * (most - level)))
    p.use(scaled, count, level, most)
    return p.show("So", rewards >= needed)


@statement(
    "bounds-last-play",
    "The surplus of the plays before an action's last",
    source=KERNEL,
    hypotheses="An action's last play follows q others, and comes after the opening and the "
    "warm-up. Its index is then at least the cell's start a, or the scaled level of a ≥ π. "
    "λ ≥ 0, and U_L + λ·U_F − ν ≤ g on each of its rows.",
    conclusion="Those q plays earn at most q·g − λ·(the rewards needed) over ν, where the level is "
    "taken at the earliest clock that q plays allow.",
)
def last_play(p: Proof) -> None:
    weight, rate, per_play = p.numbers("λ ν g")
    p.given("The multiplier", weight >= 0)
    with p.induction(
        "Row by row with their weights, and play by play",
        {"q": 0, "surplus": 0, "S": 0},
        lambda plays, surplus, rewards: [lagrangian(surplus, weight, rewards) <= plays * per_play],
    ) as rows:
        plays, surplus, rewards = rows.state
        share, leader, follower = p.numbers("x U_L U_F")
        row = lagrangian(leader, weight, follower) - rate
        p.given("The next row", share >= 0, row <= per_play)
        p.use(scaled, share, row, per_play)
        rows.to(plays + share, surplus + share * (leader - rate), rewards + share * follower)

    with p.part("A later clock only raises the scaled level"):
        start, pivot, early, clock, last = p.numbers("a π u t t₂")
        p.given("The clocks", start >= pivot, early >= 2, early <= clock, clock <= last)
        p.show("Their logarithms", ln(early) > 0, ln(clock) > 0, ln(last) > 0)
        p.use(root_rises, ln(early), ln(clock))
        p.use(scaled, (start - pivot) / sqrt(ln(last)), sqrt(ln(early)), sqrt(ln(clock)))
        soonest, true = (scaled_level(start, pivot, t, last, REAL) for t in (early, clock))
        p.show("So", soonest <= true)
        p.argue(
            "A fresh follower spends n − 1 rounds of its opening on other actions, so this play is "
            "in round q + n or later. With a past it is in round q + 1 or later."
        )

    level, past, past_total, width = p.numbers("z P M w")
    count = past + plays
    p.given("The action has been played", count >= 1)
    p.given(
        "By `bounds-index-range`", (past_total + rewards) / count + width / sqrt(count) >= level
    )
    needed = rewards_needed(level, count, past_total, width, REAL)
    p.use(rewards_suffice, level, count, past_total, rewards, width)
    p.use(scaled, weight, needed, rewards)
    p.show("So", surplus <= lagrangian(plays * per_play, weight, -needed))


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


@statement(
    "bounds-concavity",
    "Three counts bound the surplus at every count",
    source=KERNEL,
    hypotheses="F(q) is the bound of `bounds-last-play`. The earliest clock is at least 2, and no "
    "less than the action's samples. K is a whole number of plays.",
    conclusion="F is concave. Above K it lies under the line through F(K) and F(K + 1), below K "
    "under that through F(K) and F(K − 1), and each line is highest at an end.",
)
def concavity(p: Proof) -> None:
    with p.part("F is concave. Count by the samples N; the earliest clock is N + d"):
        weight, per_play, start, pivot, last, width = p.numbers("λ g a π t₂ w")
        past, past_total, ahead = p.numbers("P M d")
        x, y, z = p.numbers("x y z")
        p.given("The signs", weight >= 0, start >= pivot, width >= 0, ahead >= 0, last >= 2)
        p.given("Three counts", x >= 1, x + ahead >= 2, x <= y, y <= z)
        p.show("The logarithms", *(ln(t) > 0 for t in (last, x + ahead, y + ahead, z + ahead)))

        def surplus(count: Term) -> Term:
            level = scaled_level(start, pivot, count + ahead, last, REAL)
            needed = rewards_needed(level, count, past_total, width, REAL)
            return lagrangian((count - past) * per_play, weight, -needed)

        bent = p.use(level_term_is_convex, ahead, x + ahead, y + ahead, z + ahead)
        rooted = p.use(root_is_concave, x, y, z)
        p.use(scaled, weight * (start - pivot) / sqrt(ln(last)), bent.lhs, bent.rhs)
        p.use(scaled, weight * width, rooted.lhs, rooted.rhs)
        chord = (z - y) * surplus(x) + (y - x) * surplus(z)
        p.show("The rest is linear", chord <= (z - x) * surplus(y))
        p.argue("Without scaling the level is constant, which is the case π = a.")

    with p.part("On either side of K: j steps away, out of at most J"):
        here, next_to, far, steps, room, bound = p.numbers("F₀ F₁ F_j j J B")
        slope = next_to - here
        p.given("Counts are whole", steps >= 1, steps <= room)
        p.given("Concavity at 0, 1 and j", (steps - 1) * here + far <= steps * next_to)
        p.show("So it is under the line", far <= here + slope * steps)
        ends = [here <= bound, here + slope * room <= bound]
        p.given("B bounds both ends of the line", *ends)
        p.show("So", here + slope * steps <= bound, using=ends, cases=[slope >= 0])
        p.show("And", far <= bound)
