"""The bound on a stretch: how one comparison covers many rounds."""

from certify.formulas.ucb import index, mean_after
from certify.symbolic import REAL, Proof, equal, statement

from .._index import KERNEL, bonus_falls, bonus_rises, mean_between


@statement(
    "stretch-bound",
    "One comparison covers a stretch of rounds",
    source=KERNEL,
    hypotheses="There is no noise. An action with N plays and mean μ is played b more times for a "
    "reward r, from a clock t ≥ N + 1. m is the smaller of its means at the two ends.",
    conclusion="At every q in 0..b its lead over a rival is at least m + bonus(b) − J_j(b), "
    "whether its mean falls or rises. Stretches can be joined end to end.",
)
def stretch_bound(p: Proof) -> None:
    count, mean, reward, t, c2, rival_mean, rival_count = p.numbers("N μ r t c² μ_j N_j")
    p.given("The state at the start", count >= 1, rival_count >= 1, t >= count + 1, c2 > 0)
    q, last, least = p.numbers("q b m")
    p.given("Any round of the stretch", q >= 0, q <= last)
    p.given("The ends", least <= mean, least <= mean_after(count, mean, last, reward))

    now = mean_after(count, mean, q, reward)
    p.use(mean_between, count, mean, reward, 0, q, last, least)
    p.use(bonus_falls, c2, t + q, count + q, last - q)
    p.use(bonus_rises, c2, t + q, t + last, rival_count, rival_count)
    p.show(
        "The action's index is no lower than in the worst state, and the rival's no higher",
        index(now, c2, t + q, count + q, REAL) >= index(least, c2, t + last, count + last, REAL),
        index(rival_mean, c2, t + q, rival_count, REAL)
        <= index(rival_mean, c2, t + last, rival_count, REAL),
    )
    p.show(
        "Two stretches give the mean of one",
        equal(mean_after(count + q, now, last - q, reward), mean_after(count, mean, last, reward)),
    )
