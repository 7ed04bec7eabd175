"""The follower's guarantee and the long run: kernel/ucb/guarantee.py and kernel/ucb/limit.py."""

from certify.formulas.attack import lagrangian
from certify.formulas.bounds import follower_total, rewards_needed, waived_rewards
from certify.formulas.ucb import index, mean_after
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

from .._index import KERNEL, root_rises, scaled
from .bounds_last_play import rewards_suffice


@lemma("The root of a sum is at most the sum of the roots", "x y")
def root_of_sum(p: Proof, x: Term, y: Term) -> Claim:
    p.given("Two numbers", x >= 0, y >= 0)
    return sqrt(x + y) <= sqrt(x) + sqrt(y)


@statement("bounds-one-action", "What the follower earns from one action", source=KERNEL)
def one_action(p: Proof) -> Claim:
    level, width, plays, rewards, worst, free, past, past_total = p.numbers("z w N S p f P M")
    p.given("Its N plays pay at least p each, and S in all", plays >= 0, rewards >= plays * worst)
    p.given("Its past has P samples that sum to M", past >= 0, width >= 0)
    count = past + plays - 1
    reaches = rewards - worst >= rewards_needed(level, count, past_total, width, REAL)
    p.given(
        "Unless all its plays are free, those before the last have the rewards that z needs",
        implies(plays > free, [plays >= 1, reaches]),
    )
    p.instance(equal(past, 1), equal(plays, 1), equal(free, 0))

    past_needs = rewards_needed(level, past, past_total, width, REAL)
    waived = waived_rewards(level, worst, free, past_needs, REAL)
    loss, lost_plays = larger(level - worst, 0), larger(free, 1)
    enough = rewards >= plays * level - width * sqrt(plays) - waived
    with p.part("It has only free plays"):
        p.given("The plays", plays <= free)
        p.use(scaled, plays, level - worst, loss)
        p.use(scaled, loss, plays, lost_plays)
        p.show("So", enough)
    with p.part("Its last play is constrained"):
        p.given("The plays", plays > free)
        p.use(root_of_sum, past, plays)
        p.show("One sample fewer", sqrt(count) <= sqrt(past + plays))
        p.use(scaled, width, sqrt(count), sqrt(past) + sqrt(plays))
        p.use(scaled, loss, 1, lost_plays)
        p.show("So", enough)
    return [enough, equal(waived, lost_plays * loss + larger(-past_needs, 0))]


@lemma("A root lies under its tangent at s²", "N s")
def root_tangent(p: Proof, count: Term, s: Term) -> Claim:
    p.given("The point", count >= 0, s > 0)
    p.show("The difference is a square", (sqrt(count) - s) ** 2 >= 0)
    return sqrt(count) <= count / (2 * s) + s / 2


@statement(
    "bounds-guarantee",
    "What the follower earns from all its actions",
    source=KERNEL,
    coq="guaranteed",
)
def guarantee(p: Proof) -> Claim:
    (n,), (level, width), (plays, rewards, waived) = (
        p.integers("n"),
        p.numbers("z w"),
        p.sequences("N S W"),
    )
    rounds = total(1, n, lambda k: plays(k))
    p.given("The plays", n >= 1, every(1, n, lambda k: plays(k) >= 0), rounds >= 1, width >= 0)

    def own(count: Term, excused: Term) -> Term:
        return count * level - width * sqrt(count) - excused

    p.given("By `bounds-one-action`", every(1, n, lambda k: rewards(k) >= own(plays(k), waived(k))))
    s = sqrt(rounds / n)
    linear = every(
        1,
        n,
        lambda k: rewards(k) >= plays(k) * (level - width / (2 * s)) - width * s / 2 - waived(k),
    )
    with p.each("Replace each root by its tangent at T/n", linear) as k:
        under = p.use(root_tangent, plays(k), s)
        p.use(scaled, width, under.lhs, under.rhs)
    p.summed("Add the actions", linear)
    excused = total(1, n, lambda k: waived(k))
    stated = follower_total(rounds, level, n, width, excused, REAL)
    # Equal shares of the rounds reach it.
    return [
        total(1, n, lambda k: rewards(k)) >= stated,
        equal(stated, n * own(rounds / n, excused / n)),
    ]


@lemma("A bad past holds a safe action down only until the bonus has grown", "θ P D q c² t")
def safe_action_recovers(p: Proof, *symbols: Term) -> Claim:
    theta, past, deficit, plays, c2, clock = symbols
    p.given("Its samples", past >= 0, plays >= 0, past + plays >= 1, deficit >= 0)
    p.given("A late round", c2 > 0, clock >= 2, past * deficit**2 <= c2 * ln(clock))
    count = past + plays
    p.use(root_rises, past * deficit**2, c2 * ln(clock))
    p.use(scaled, deficit * sqrt(past) / count, sqrt(past), sqrt(count))
    p.use(scaled, 1 / sqrt(count), deficit * sqrt(past), sqrt(c2 * ln(clock)))
    return index(mean_after(past, theta - deficit, plays, theta), c2, clock, count, REAL) >= theta


@statement("bounds-limit", "No leader earns more than W a round in the long run", source=KERNEL)
def limit(p: Proof) -> Claim:
    theta, safe_past, deficit, safe_plays, c2, clock = safe = p.numbers("θ P₀ D q₀ c² t")
    p.given("One action always pays θ or more", safe_past >= 0, safe_plays >= 0, c2 > 0)
    p.given("Its past mean is θ − D", deficit >= 0, safe_past + safe_plays >= 1)
    p.given("The round is late", clock >= 2, safe_past * deficit**2 <= c2 * ln(clock))
    weight, most, plays, earned, rewards, past, past_total, width = p.numbers("λ W q L S P M w")
    count = past + plays
    p.given(
        "The played action has had q plays, whose rows keep to W",
        weight >= 0,
        count >= 1,
        lagrangian(earned, weight, rewards - plays * theta) <= plays * most,
    )
    safe_mean = mean_after(safe_past, theta - deficit, safe_plays, theta)
    p.given(
        "Its index is no lower than the safe action's",
        (past_total + rewards) / count + width / sqrt(count)
        >= index(safe_mean, c2, clock, safe_past + safe_plays, REAL),
    )
    p.instance(*map(equal, (safe_past, safe_plays, c2, clock, theta, weight), (0, 1, 1, 2, 0, 0)))
    p.instance(*map(equal, (past, plays, past_total, rewards, width), (0, 1, 0, 0, 1)))
    p.use(safe_action_recovers, *safe)
    p.use(rewards_suffice, theta, count, past_total, rewards, width)
    p.use(scaled, weight, rewards_needed(theta, count, past_total, width, REAL), rewards)
    p.argue(
        "The early rounds and each action's last play do not grow with T, and w·√N is "
        "O(√(T·ln T)). So the total over T tends to at most W. With a bad past the early rounds "
        "can outlast any real horizon; the ceiling holds at every T."
    )
    return earned <= plays * most + weight * (width * sqrt(count) + past_total - past * theta)
