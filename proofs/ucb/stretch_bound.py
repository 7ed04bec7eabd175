"""How one comparison covers many rounds: kernel/ucb/state.py."""

from certify.formulas.ucb import index, index_lead, mean_after, worst_of_streak
from certify.symbolic import REAL, Claim, Proof, equal, implies, statement

from .._index import KERNEL, bonus_falls, bonus_rises, mean_between


@statement(
    "stretch-bound", "One comparison covers a stretch of rounds", source=KERNEL, coq="Path_sound"
)
def stretch_bound(p: Proof) -> Claim:
    count, mean, reward, t, c2, rival_mean, rival_count = p.numbers("N μ r t c² μ_j N_j")
    p.given("An action and a rival", count >= 1, rival_count >= 1, t >= count + 1, c2 > 0)
    q, rounds = p.numbers("q b")
    p.given("The action has had q plays of a stretch of b, for r each", q >= 0, q <= rounds - 1)

    now, last = (mean_after(count, mean, plays, reward) for plays in (q, rounds - 1))
    least, clock, _ = worst = worst_of_streak((mean, t, count), rounds, reward, REAL)
    p.use(mean_between, count, mean, reward, 0, q, rounds - 1, least)
    p.use(bonus_falls, c2, t + q, count + q, rounds - 1 - q)
    p.use(bonus_rises, c2, t + q, clock, rival_count, rival_count)
    tested = index_lead(worst, (rival_mean, clock, rival_count), c2, REAL)
    lead = index(now, c2, t + q, count + q, REAL) - index(rival_mean, c2, t + q, rival_count, REAL)
    p.show("Its lead is at least the one that is tested", lead >= tested)
    with p.part("If its mean has fallen by the last round, that round is the worst"):
        p.given("The last round", equal(q, rounds - 1), last <= mean)
        p.show("The means agree", equal(now, least))
        p.show("So", equal(lead, tested))
    joined = equal(mean_after(count + q, now, rounds - 1 - q, reward), last)
    p.show("Two stretches give the mean of one", joined)
    return [
        lead >= tested,
        implies([equal(q, rounds - 1), last <= mean], equal(lead, tested)),
        joined,
    ]
