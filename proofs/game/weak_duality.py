"""Weak duality: how multipliers prove the optima of Appendix D's three programs."""

from fractions import Fraction

from certify.formulas.attack import lagrangian
from certify.symbolic import Proof, equal, statement

from .._index import KERNEL, scaled
from ..ucb._examples import BAIT, TRAP, VALUE


def _a_mixture_of_rivals(p: Proof) -> None:
    own, lead = p.numbers("f_j z")
    with p.induction(
        "Rival by rival, the slack Σ y_k·(f_j − f_k) is at least z·Σ y_k",
        {"Y": 0, "blend": 0, "s": 0},
        lambda total, blend, slack: [equal(slack, total * own - blend), slack >= total * lead],
    ) as rivals:
        total, blend, slack = rivals.state
        weight, other = p.numbers("y_k f_k")
        p.given("Action j pays the follower z more than rival k", weight >= 0, own - other >= lead)
        p.use(scaled, weight, lead, own - other)
        rivals.to(total + weight, blend + weight * other, slack + weight * (own - other))
    with p.part("On face j"):
        p.given("j is a best response", equal(lead, 0))
        p.show("The slack is not negative", slack >= 0, using=[slack >= total * lead])
    with p.part("In the honeypot's program"):
        p.given("The weights are a mixture", equal(total, 1))
        p.show("The lead is at most the slack", lead <= slack, using=[slack >= total * lead])


@statement(
    "weak-duality",
    "No mixture beats the best row of a Lagrangian",
    source=KERNEL,
    hypotheses="λ ≥ 0, and every row i has U_L(i,j) + λ·s_i ≤ B. The slack s is linear in the "
    "mixture: Σ_k y_k·(U_F(x,j) − U_F(x,k)) for a face, U_F(x,k) − U_F(x,j) − γ for an exploit.",
    conclusion="Every mixture with s ≥ 0 earns at most B. So multipliers for each face prove V, "
    "infeasible faces too. With U_L = 0 and λ = 1, B bounds the honeypot's lead α − β.",
)
def weak_duality(p: Proof) -> None:
    multiplier, bound = p.numbers("λ B")
    with p.part("The constraints of a face, as one slack"):
        _a_mixture_of_rivals(p)

    with p.induction(
        "Row by row, the Lagrangian of a mixture stays below its weight times B",
        {"X": 0, "L": 0, "s": 0},
        lambda weight, payoff, slack: [lagrangian(payoff, multiplier, slack) <= weight * bound],
    ) as rows:
        weight, payoff, slack = rows.state
        share, row_payoff, row_slack = p.numbers("x_i L_i s_i")
        row = lagrangian(row_payoff, multiplier, row_slack)
        p.given("The next row", share >= 0, row <= bound)
        p.use(scaled, share, row, bound)
        rows.to(weight + share, payoff + share * row_payoff, slack + share * row_slack)

    p.given("The weights sum to 1", equal(weight, 1))
    p.show(
        "So B bounds the mixture",
        equal(weight * bound, bound),
        payoff + multiplier * slack <= bound,
    )
    p.given("The mixture is feasible", multiplier >= 0, slack >= 0)
    p.use(scaled, multiplier, 0, slack)
    p.show("It earns at most B", payoff <= bound)

    with p.part("The kernel's form, in integers"):
        top, payoffs, own, slacks = p.numbers("λ′ d_L d_λ d_s")
        p.given("The denominators", payoffs > 0, own > 0, slacks > 0)
        p.show(
            "It is the same Lagrangian",
            equal(
                lagrangian(payoff * own * slacks, top * payoffs, slack) / (own * slacks * payoffs),
                lagrangian(payoff / payoffs, top / own, slack / slacks),
            ),
        )
    p.example(
        "In the toy game λ = 10/11 bounds the target's face by V = 10/11",
        max(lagrangian(u, Fraction(10, 11), f[0] - f[1]) for u, f in ((0, BAIT), (1, TRAP)))
        == VALUE,
    )
