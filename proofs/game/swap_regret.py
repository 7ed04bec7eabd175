"""The defence with a proof: a leader gains over T·V only what the follower regrets."""

from fractions import Fraction

from certify.formulas.attack import lagrangian
from certify.formulas.swap_regret import pathwise_bound, swap_regret
from certify.symbolic.proof import Proof
from certify.symbolic.statement import statement
from certify.symbolic.terms import equal


@statement(
    "swap-regret",
    "The pathwise bound T·V + Σλ·R",
    source="Beyond the paper",
    hypotheses="For every action j and row i, U_L(i,j) + Σ_k λ_jk·(U_F(i,j) − U_F(i,k)) ≤ V, as a "
    "certificate's `sse` proves. R_jk sums U_F(x_t,k) − U_F(x_t,j) over the rounds with y_t = j.",
    conclusion="On every path, whatever either player does, the leader's total is at most "
    "T·V + Σ_jk λ_jk·R_jk.",
)
def pathwise(proof: Proof) -> None:
    (value,) = proof.numbers("V")

    with proof.part("One round. Its advantage is A = Σ_k λ_jk·(U_F(x,j) − U_F(x,k))"):
        with proof.induction(
            "Rival by rival, the round lowers Σλ·R by its advantage",
            {"before": 0, "after": 0, "A": 0},
            lambda before, after, advantage: [equal(after, before - advantage)],
        ) as rivals:
            before, after, advantage = rivals.state
            multiplier, regret, earned, instead = proof.numbers("λ R f_j f_k")
            grown = regret + swap_regret([(1, earned, instead)])
            rivals.to(
                before + pathwise_bound(0, value, [(multiplier, regret)]),
                after + pathwise_bound(0, value, [(multiplier, grown)]),
                lagrangian(advantage, multiplier, earned - instead),
            )
        proof.argue("The regrets R_ik of the actions i that were not played stay as they are.")

    with proof.part("A mixture inherits its rows' bound"):
        with proof.induction(
            "Row by row, payoff and advantage together stay below the weight times V",
            {"weight": 0, "L": 0, "A": 0},
            lambda weight, payoff, advantage: [payoff + advantage <= weight * value],
        ) as rows:
            weight, payoff, advantage = rows.state
            share, row_payoff, row_advantage = proof.numbers("x_i L_i A_i")
            proof.given("The next row", share >= 0, row_payoff + row_advantage <= value)
            scaled = proof.show("Weigh it", share * (row_payoff + row_advantage) <= share * value)
            rows.to(
                weight + share,
                payoff + share * row_payoff,
                advantage + share * row_advantage,
                using=[scaled],
            )
        proof.given("The weights sum to 1", equal(weight, 1))
        proof.show("So", payoff + advantage <= value, using=[equal(weight, 1)])

    with proof.part("Any number of rounds"):
        with proof.induction(
            "With S = Σλ·R, the total stays below the bound",
            {"T": 0, "total": 0, "S": 0},
            lambda rounds, total, regrets: [total <= pathwise_bound(rounds, value, [(1, regrets)])],
        ) as path:
            rounds, total, regrets = path.state
            payoff, advantage = proof.numbers("L A")
            proof.given("The next round, by the two parts above", payoff + advantage <= value)
            path.to(rounds + 1, total + payoff, regrets - advantage)
        bound = pathwise_bound(rounds, value, [(1, regrets)])
        proof.show("That bound is T·V + S", equal(bound, rounds * value + regrets))
        times, earned, instead = proof.numbers("N f_j f_k")
        proof.show(
            "Equal rounds may be counted together, as the simulator counts them",
            equal(
                swap_regret([(times + 1, earned, instead)]),
                swap_regret([(times, earned, instead), (1, earned, instead)]),
            ),
        )

    locked = swap_regret([(1000, Fraction(9, 20), Fraction(11, 20))])
    proof.example(
        "It is tight: in the toy game V = λ = 10/11, and 1,000 locked rounds earn their bound",
        pathwise_bound(1000, Fraction(10, 11), [(Fraction(10, 11), locked)]) == 1000,
    )


@statement(
    "swap-defence",
    "Low swap regret holds a leader to V",
    source="Beyond the paper",
    hypotheses="The follower runs Blum and Mansour's bandit learner on rewards in a known "
    "interval, and the leader cannot see its random draw. The multipliers λ_jk ≥ 0 sum to Λ.",
    conclusion="The leader's expected total is at most T·V + Λ·B, where the learner's regret bound "
    "B is o(T).",
)
def defence(proof: Proof) -> None:
    rounds, value, total, most = proof.numbers("T V total B")
    with proof.induction(
        "Pair by pair, S = Σλ·E[R] stays below Λ·B",
        {"Λ": 0, "S": 0},
        lambda multipliers, regrets: [regrets <= multipliers * most],
    ) as pairs:
        multipliers, regrets = pairs.state
        multiplier, regret = proof.numbers("λ R")
        proof.given("The next pair", multiplier >= 0)
        proof.assume(
            "Blum and Mansour (2007)",
            "the expected regret of swapping any j for any k is at most B = o(T)",
            regret <= most,
        )
        scaled = proof.show("Weigh it", multiplier * regret <= multiplier * most)
        grown = regrets + pathwise_bound(0, value, [(multiplier, regret)])
        pairs.to(multipliers + multiplier, grown, using=[scaled])
    proof.argue("The pathwise bound is linear in the regrets, so it holds of expectations.")
    proof.given("By swap-regret", total <= pathwise_bound(rounds, value, [(1, regrets)]))
    proof.show("So", total <= pathwise_bound(rounds, value, [(multipliers, most)]))
