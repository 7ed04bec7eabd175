"""What the steering policy earns: kernel/floor.py."""

from certify.formulas.bounds import capped_total
from certify.formulas.noise import mean_error
from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Proof, equal, statement

from .._index import KERNEL, bonus_rises, root_rises, scaled


@statement(
    "bounds-floor",
    "The steering policy earns the floor",
    source=KERNEL,
    hypotheses="The leader sees the coming action k, and pays it r_k and itself ℓ_k. Every played "
    "index is at least z, by `bounds-level`. With K_k plays, at the last clock and the largest c, "
    "k's index with its noise is below z; and K_k covers its plays in the opening and the warm-up.",
    conclusion="Action k is played at most K_k times. For any rate ν the total is at least "
    "T·ν − Σ K_k·(ν − ℓ_k), summed over the actions with ℓ_k < ν.",
)
def floor(p: Proof) -> None:
    with p.part("An action at its cap is not played"):
        past, before, reward, cap, level, r, error = p.numbers("P μ₀ r K z R(K) ε")
        c2, high, clock, last = p.numbers("c² c₂² t t₂")
        p.given("It has K plays", past >= 0, cap >= 0, past + cap >= 1)
        p.given("c and the clock", c2 > 0, c2 <= high, clock >= 2, clock <= last)
        count, mean = past + cap, mean_after(past, before, cap, reward)
        noise = mean_error(r, cap, count, REAL)
        p.given("The noise event", error <= noise)
        p.given("The kernel's check", index(mean - level, high, last, count, REAL) + noise < 0)
        p.use(bonus_rises, c2, clock, last, count, count)
        p.use(root_rises, c2, high)
        p.use(scaled, REAL.sqrt(REAL.ln(last) / count), REAL.sqrt(c2), REAL.sqrt(high))
        p.show("Its index is below z", index(mean + error, c2, clock, count, REAL) < level)
        p.argue(
            "Play K + 1 would come after the opening and the warm-up, where the played index is "
            "at least z. So there is none."
        )

    (rate,) = p.numbers("ν")
    with p.part("One action"):
        plays, cap, payoff = p.numbers("N K ℓ")
        p.given("It keeps to its cap", plays >= 0, plays <= cap)
        with p.part("It pays less than ν"):
            p.given("So it is listed", payoff <= rate)
            p.use(scaled, rate - payoff, plays, cap)
            listed = capped_total(plays, rate, [(cap, payoff)])
            p.show("It earns its share", plays * payoff >= listed)
            p.show(
                "At its cap, no more", equal(cap * payoff, capped_total(cap, rate, [(cap, payoff)]))
            )
        with p.part("It pays ν or more"):
            p.given("So it is not listed", payoff >= rate)
            p.use(scaled, plays, rate, payoff)
            p.show("It earns its share", plays * payoff >= capped_total(plays, rate, []))

    with p.induction(
        "Action by action, the shares add up. D is the sum that is subtracted",
        {"T": 0, "total": 0, "D": 0},
        lambda rounds, total, lost: [total >= capped_total(rounds, rate, [(lost, rate - 1)])],
    ) as actions:
        rounds, total, lost = actions.state
        plays, earned, cap, payoff = p.numbers("N earned K ℓ")
        p.given(
            "The next action; K is 0 if it is not listed",
            earned >= capped_total(plays, rate, [(cap, payoff)]),
        )
        actions.to(rounds + plays, total + earned, lost + cap * (rate - payoff))
    p.argue("With r_k or −r_k for ℓ_k, the same sum bounds the follower's total on both sides.")
