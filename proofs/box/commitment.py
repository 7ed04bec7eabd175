"""What one mixture earns in every game of a box: kernel/box/commitment.py, kernel/ucb/in_box.py.

F and L are what the mixture pays the follower and the leader for each action in the true game.
F⁻, F⁺ and L⁻ are the same at the ends of the ranges.
"""

from certify.formulas.attack import margin
from certify.formulas.ranges import sure_gap, widest_lead
from certify.symbolic import REAL, Claim, Proof, Term, equal, every, implies, statement

from .._index import KERNEL, scaled


@statement("ranges-mixture", "A mixture's payoff lies between those at the ends", source=KERNEL)
def mixture_in_range(p: Proof) -> Claim:
    (rows,), (x, low, true, high) = p.integers("m"), p.sequences("x U⁻ U U⁺")
    p.given(
        "Each row has a weight, and a payoff in its range",
        every(1, rows, lambda i: [x(i) >= 0, low(i) <= true(i), true(i) <= high(i)]),
    )
    return [
        p.summed("From below", every(1, rows, lambda i: x(i) * low(i) <= x(i) * true(i))),
        p.summed("From above", every(1, rows, lambda i: x(i) * true(i) <= x(i) * high(i))),
    ]


@statement("ranges-commitment", "What a mixture earns in every game of a box", source=KERNEL)
def commitment(p: Proof) -> Claim:
    (n, best, safest), (sure, least, value) = p.integers("n j s"), p.numbers("g v V")
    low, reward, high, low_payoff, payoff = p.sequences("F⁻ F F⁺ L⁻ L")
    p.given(
        "By `ranges-mixture`",
        every(
            1, n, lambda k: [low(k) <= reward(k), reward(k) <= high(k), low_payoff(k) <= payoff(k)]
        ),
    )
    p.given("j and s are actions", best >= 1, best <= n, safest >= 1, safest <= n)
    p.given("j is a best response", every(1, n, lambda k: reward(k) <= reward(best)))
    p.given(
        "V is at least what any best response pays the leader",
        every(1, n, lambda k: implies(reward(k) >= reward(best), value >= payoff(k))),
    )

    def lead(k: Term) -> Term:
        return widest_lead(1, high(k), low(safest))

    p.given(
        "The kernel's guarantee g",
        every(1, n, lambda k: implies(lead(k) >= 0, sure <= low_payoff(k))),
    )
    p.given(
        "The kernel's bound v on V",
        least <= low_payoff(safest),
        every(1, n, lambda k: implies(lead(k) > 0, least <= low_payoff(k))),
    )
    p.show("A best response may lead s", lead(best) >= reward(best) - reward(safest))
    p.show("Either s is one too, or j beats it", value >= least, cases=[lead(best) > 0])
    return [payoff(best) >= sure, value >= least]


@statement("ranges-attack", "Appendix D's test, passed in every game of a box", source=KERNEL)
def attack(p: Proof) -> Claim:
    alpha_low, alpha, beta, beta_high = p.numbers("α⁻ α β β⁺")
    p.given(
        "The honeypot pays the target α, and its best rival β",
        alpha_low <= alpha,
        beta <= beta_high,
    )
    rho, rho_high, rival_low, rival = p.numbers("ρ ρ⁺ ρ′⁻ ρ′")
    p.given(
        "The exploit pays the target ρ, and its best rival ρ′", rho <= rho_high, rival_low <= rival
    )
    l_low, l_star, h_low, h_min, value, value_high = p.numbers("L⁻ L* H⁻ H_min V V⁺")
    p.given("The leader's payoffs", l_low <= l_star, h_low <= h_min, value <= value_high)
    p.given("V is at least what a best response pays it", implies(rho >= rival, value >= l_star))
    tau, stated, locked = p.numbers("τ Δ⁻ Δ")
    p.given("The lock-in is at least as stated", tau >= 0, stated >= 0, stated <= locked)
    p.given("The kernel's test", widest_lead(1, beta_high, alpha_low) < 0, l_low > value_high)

    p.use(scaled, stated, l_low - value_high, l_star - value)
    p.use(scaled, l_star - value, stated, locked)
    p.use(scaled, tau, value - h_min, value_high - h_low)
    gap, at_the_ends = sure_gap(rho_high, rival_low, REAL), equal(rho, rho_high)
    return [
        alpha > beta,
        l_star > value,
        rival - rho >= gap,
        implies([at_the_ends, equal(rival, rival_low)], equal(rival - rho, gap)),
        margin(locked, l_star, value, tau, h_min) >= margin(stated, l_low, value_high, tau, h_low),
    ]
