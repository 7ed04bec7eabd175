"""The follower's guarantee and the long run: kernel/guarantee.py and kernel/limit.py."""

from certify.formulas.attack import lagrangian
from certify.formulas.bounds import follower_total, rewards_needed
from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Claim, Proof, Term, equal, lemma, ln, sqrt, statement

from .._index import KERNEL, root_rises, scaled


@lemma("The root of a sum is at most the sum of the roots", "x y")
def root_of_sum(p: Proof, x: Term, y: Term) -> Claim:
    p.given("Two numbers", x >= 0, y >= 0)
    return p.show("Compare their squares", sqrt(x + y) <= sqrt(x) + sqrt(y))


@lemma("A root lies under its tangent at s²", "N s")
def root_tangent(p: Proof, count: Term, s: Term) -> Claim:
    p.given("The point", count >= 0, s > 0)
    p.show("The difference is a square", (sqrt(count) - s) ** 2 / (2 * s) >= 0)
    return p.show("So", sqrt(count) <= count / (2 * s) + s / 2)


@statement(
    "bounds-guarantee",
    "What the follower earns against every leader",
    source=KERNEL,
    hypotheses="Every played index is at least z after the opening and the warm-up, in which an "
    "action has at most f plays. Action k always pays at least p_k, and w is the largest width.",
    conclusion="The follower earns at least T·z − w·√(n·T), less max(f, 1)·max(z − p_k, 0) for "
    "each action, and less what each one's past already holds over the rewards needed for z.",
)
def guarantee(p: Proof) -> None:
    level, width = p.numbers("z w")
    p.given("The width", width >= 0)

    with p.part("One action, with N plays whose rewards sum to S"):
        plays, rewards, worst, free, loss, credit = p.numbers("N S p f loss credit")
        p.given("What is waived", loss >= 0, loss >= level - worst, free >= 1, credit >= 0)
        p.given("Its plays", plays >= 0)
        enough = rewards >= plays * level - width * sqrt(plays) - free * loss - credit
        with p.part("It has only free plays"):
            p.given("Each pays p", plays <= free, rewards >= plays * worst)
            p.use(scaled, plays, level - worst, loss)
            p.use(scaled, loss, plays, free)
            p.use(scaled, width, 0, sqrt(plays))
            p.show("So", enough)
        with p.part("Its last play is not free"):
            past, past_total = p.numbers("P M")
            p.given("Its past", past >= 0, plays >= 1)
            p.given("The credit", credit >= -rewards_needed(level, past, past_total, width, REAL))
            needed = rewards_needed(level, past + plays - 1, past_total, width, REAL)
            p.given("By `bounds-last-play`, and the last pays p", rewards >= needed + worst)
            p.use(root_rises, past + plays - 1, past + plays)
            p.use(root_of_sum, past, plays)
            p.use(scaled, width, sqrt(past + plays - 1), sqrt(past) + sqrt(plays))
            p.use(scaled, loss, 1, free)
            p.show("So", enough)

    (s,) = p.numbers("s")
    p.given("s will be √(T/n)", s > 0)

    def linear(rounds: Term, actions: Term, waived: Term) -> Term:
        return rounds * level - width * (rounds / (2 * s) + actions * s / 2) - waived

    with p.induction(
        "Action by action, with each root replaced by its tangent",
        {"T": 0, "n": 0, "waived": 0, "total": 0},
        lambda rounds, actions, waived, total: [total >= linear(rounds, actions, waived)],
    ) as each:
        rounds, actions, waived, total = each.state
        plays, rewards, own = p.numbers("N S W")
        p.given("The next action", plays >= 0)
        p.given("By the part above", rewards >= plays * level - width * sqrt(plays) - own)
        under = p.use(root_tangent, plays, s)
        p.use(scaled, width, under.lhs, under.rhs)
        each.to(rounds + plays, actions + 1, waived + own, total + rewards)

    p.given("All the actions", rounds >= 1, actions >= 1)
    best = equal(s, sqrt(rounds / actions))
    p.given("Choose s", best)
    stated = follower_total(rounds, level, actions, width, waived, REAL)
    p.show("That is the formula", equal(stated, linear(rounds, actions, waived)), using=[best])
    p.show("So", total >= stated)


@statement(
    "bounds-limit",
    "No leader earns more than W a round in the long run",
    source=KERNEL,
    hypotheses="There is no noise. One action always pays at least θ, and has P past samples of "
    "mean θ − D. For each action some λ ≥ 0 has U_L + λ·(U_F − θ) ≤ W on every row.",
    conclusion="Once c²·ln t ≥ P·D², every played index is at least θ. The plays before an "
    "action's last then earn at most W each, plus λ·(w·√N + what its past holds over θ).",
)
def limit(p: Proof) -> None:
    (theta,) = p.numbers("θ")
    with p.part("A bad past holds the safe action down only for a while"):
        past, deficit, plays, c2, clock = p.numbers("P D q c² t")
        p.given("Its samples", past >= 0, plays >= 0, past + plays >= 1, deficit >= 0)
        p.given("A late round", c2 > 0, clock >= 2)
        count, late = past + plays, past * deficit * deficit <= c2 * ln(clock)
        p.given("The bonus has grown", late)
        p.use(root_rises, past * deficit * deficit, c2 * ln(clock))
        p.use(root_rises, past, count)
        p.use(scaled, deficit * sqrt(past) / count, sqrt(past), sqrt(count))
        p.use(scaled, 1 / sqrt(count), deficit * sqrt(past), sqrt(c2 * ln(clock)))
        p.show(
            "Cancel the roots",
            equal(deficit * sqrt(past) * sqrt(count) / count, deficit * sqrt(past) / sqrt(count)),
        )
        mean = mean_after(past, theta - deficit, plays, theta)
        p.show("Its mean", equal(mean, theta - past * deficit / count))
        p.show(
            "The root squares",
            equal(deficit * sqrt(past) * sqrt(past) / count, past * deficit / count),
        )
        p.show("So", index(mean, c2, clock, count, REAL) >= theta)

    weight, most, plays, earned, rewards, past, past_total, width = p.numbers("λ W q L S P M w")
    count = past + plays
    p.given("The plays before an action's last", weight >= 0, count >= 1)
    p.given(
        "Each of their rows keeps to W",
        lagrangian(earned, weight, rewards - plays * theta) <= plays * most,
    )
    needed = rewards_needed(theta, count, past_total, width, REAL)
    p.given("By `bounds-last-play`", rewards >= needed)
    p.use(scaled, weight, needed, rewards)
    over = width * sqrt(count) + past_total - past * theta
    p.show("So", earned <= plays * most + weight * over)
    p.argue(
        "The early rounds and the n last plays do not grow with T, and w·√N is O(√(T·ln T)). So "
        "the total over T tends to at most W. With a bad past the early rounds can outlast any "
        "real horizon; the ceiling holds at every T."
    )
