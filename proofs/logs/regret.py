"""The lower bound on regret, from logged propensities."""

from certify.formulas.betting import regret_at_least, regret_growth
from certify.symbolic import REAL, Claim, Proof, equal, exp, implies, ln, statement

from .._index import KERNEL


@statement("monitor-regret-round", "One round of the bet on regret", source=KERNEL)
def one_round(p: Proof) -> Claim:
    """The factor 1 + λZ is positive. It is linear in the reward, so its mean over the learner's
    draw is 1 + λr ≤ exp(λr), for the round's regret r. Withholding the credit only lowers it.
    """
    own, others, chance, stake = p.numbers("μ μ′ π λ")
    p.given("The fixed arm's mean, and that of the others", own >= 0, others >= 0, others <= 1)
    p.given("Its propensity, and the stake", chance > 0, chance <= 1, stake > 0, stake < 1)
    played, passed = regret_growth(own, 1 / chance, stake), regret_growth(others, 0, stake)
    regret = own - (chance * own + (1 - chance) * others)
    p.exp_tangent(0, stake * regret)
    average = chance * played + (1 - chance) * passed
    return [
        p.show("The propensity cancels", equal(average, 1 + stake * regret)),
        average <= exp(stake * regret),
        passed > 0,
        played >= 1,
        regret_growth(own, 0, stake) <= played,
    ]


@statement("monitor-regret", "The regret that a log proves", source=KERNEL)
def regret_bound(p: Proof) -> Claim:
    """The stated bound is above the regret R exactly if the supermartingale Π(1 + λZ)·exp(−λR) is
    above 1/ε.
    """
    ln_growth, stake, chance, regret = p.numbers("ln_growth λ ε R")
    p.given("A stake and a chance", stake > 0, chance > 0)
    false = regret_at_least(ln_growth, stake, chance, REAL) > regret
    lucky = ln_growth - stake * regret > -ln(chance)
    return [implies(false, lucky), implies(lucky, false)]
