"""The second paper's claims about incentives: a search, an example, and what is left unchecked."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product

from certify.symbolic import Erratum, Proof, equal, statement
from certify.symbolic.statement import Statement

SOURCE = "Strategic Linear Contextual Bandits"

VALUES = (0, 1, 2)  # in halves
GREEDY_ROUNDS, UNIFORM_ROUNDS = 3, 3
PULL = 16  # pulls are counted in sixteenths, since each of four stages can halve them
# An arm's mean and the reports that it may choose from; its rival's mean and report.
Round = tuple[int, tuple[int, ...], int, int]
Choices = Callable[[int], tuple[int, ...]]


@cache
def _most_pulls(rounds: tuple[Round, ...]) -> int:
    """Mechanism 3 with both arms active and uniform ties. An arm left alone tells the truth."""
    if not rounds:
        return UNIFORM_ROUNDS * PULL // 2
    (mean, choices, rival_mean, rival_report), rest = rounds[0], rounds[1:]
    alone = (len(rest) + UNIFORM_ROUNDS) * PULL
    if_lost = alone if rival_report > rival_mean else _most_pulls(rest)

    def pulls(report: int) -> int:
        if_won = PULL + (0 if report > mean else _most_pulls(rest))
        if report == rival_report:
            return (if_won + if_lost) // 2
        return if_won if report > rival_report else if_lost

    return max(map(pulls, choices))


def _not_below(mean: int) -> tuple[int, ...]:
    return VALUES[mean:]


@cache
def _truth_is_best(choices: Choices) -> tuple[bool, ...]:
    kinds = [
        ((mean, (mean,), *rival), (mean, choices(mean), *rival))
        for mean in VALUES
        for rival in product(VALUES, VALUES)
    ]
    games = (zip(*game, strict=True) for game in product(kinds, repeat=GREEDY_ROUNDS))
    return tuple(_most_pulls(truthful) >= _most_pulls(free) for truthful, free in games)


def _anything(mean: int) -> tuple[int, ...]:
    return VALUES


def _equilibria() -> Iterator[tuple[tuple[int, int, int, int], ...]]:
    """Profiles of (mean, report, mean, report) per round, under Assumption 1."""
    arms = [(mean, report) for mean in VALUES for report in _not_below(mean)]

    @cache
    def is_best_reply(profile: tuple[tuple[int, int, int, int], ...]) -> bool:
        played = tuple((m, (v,), m2, v2) for m, v, m2, v2 in profile)
        free = tuple((m, _not_below(m), m2, v2) for m, _, m2, v2 in profile)
        return _most_pulls(played) == _most_pulls(free)

    for profile in product([(*a, *b) for a in arms for b in arms], repeat=GREEDY_ROUNDS):
        if is_best_reply(profile) and is_best_reply(tuple((*r[2:], *r[:2]) for r in profile)):
            yield profile


@cache
def _equilibria_pull_the_best() -> tuple[bool, ...]:
    """Every arm that can be pulled is truthful, so that both stay, and has the larger mean."""
    return tuple(
        all((v < v2 or v == m >= m2) and (v2 < v or v2 == m2 >= m) for m, v, m2, v2 in profile)
        for profile in _equilibria()
    )


@statement(
    "contextual-lemma-a.1",
    "Mechanism 3 is strategyproof, on a small grid",
    source=SOURCE,
    hypotheses="No arm under-reports (Assumption 1). K = 2 and T = 6, means and reports are 0, ½ "
    "or 1, and ties are uniform. Mechanism 3 is reconstructed from the lemma's proof.",
    conclusion="On this grid no deviation beats the truth, and an equilibrium has no regret before "
    "its last K + 1 rounds. This is an exhaustive search, and says nothing off the grid.",
    errata=(Erratum("false", "The truth is not dominant if an arm may under-report."),),
)
def strategyproof(p: Proof) -> None:
    p.search(
        "No deviation that obeys Assumption 1 earns more pulls than the truth",
        "both arms' means and the rival's reports, in each of three greedy rounds",
        _truth_is_best(_not_below),
    )
    p.search(
        "Every greedy round pulls a best arm",
        "the equilibria among all means and fixed reports that obey Assumption 1",
        _equilibria_pull_the_best(),
    )
    truthful, sly = (Fraction(_most_pulls(((2, (v,), 0, 1),)), PULL) for v in (2, 0))
    p.example(
        "T = 4, μ = (1, 0), and arm 2 reports ½. The truth earns arm 1 5/2 pulls; reporting 0 has "
        "the liar pulled and removed, and earns 3",
        truthful == Fraction(5, 2) and sly == 3,
    )
    beaten = _truth_is_best(_anything).count(False)
    p.example(f"Without Assumption 1 the truth is beaten in {beaten:,} of the cases", beaten > 0)


@statement(
    "contextual-example-1",
    "An under-reporter that no learner can tell from an honest arm",
    source=SOURCE,
    hypotheses="Rewards are 0 or 1, arm 1 always reports ½, and arm 2 is truthful at ¼. Arm 1's "
    "mean is a fair draw from {0, 1} in world I, and ½ in world II. The values are reconstructed.",
    conclusion="The logs of both worlds have one law. In world I, pulling arm 1 in a part f of the "
    "rounds costs 3/8 − f/4 per round: at least 1/8, and least when it is always pulled.",
    errata=(Erratum("false", "It says that world I calls for o(T) pulls of arm 1."),),
)
def under_reporter(p: Proof) -> None:
    means, rival = (Fraction(0), Fraction(1)), Fraction(1, 4)
    always = sum(max(mean, rival) - mean for mean in means) / 2
    never = sum(max(mean, rival) - rival for mean in means) / 2
    p.example("In both worlds arm 1 pays 1 with a chance of ½", sum(means) / 2 == Fraction(1, 2))
    p.argue("A fresh draw is independent of the reports and the past, and so of the learner's pull")
    (f,) = p.numbers("f")
    p.given("f is a part of the rounds", f >= 0, f <= 1)
    regret = f * always + (1 - f) * never
    p.show("The regret per round", equal(8 * regret, 3 - 2 * f), 8 * regret >= 1)
    p.example("Never pulling arm 1 costs three times as much as always", never == 3 * always > 0)


def _unchecked(name: str, title: str, hypotheses: str, conclusion: str) -> Statement:
    @statement(
        f"contextual-{name}",
        f"{title} (not machine-checked)",
        source=SOURCE,
        hypotheses=hypotheses,
        conclusion=conclusion,
    )
    def listed(p: Proof) -> None:
        p.argue("An asymptotic claim about equilibria: it is listed as the paper states it")

    return listed


unaware_learners = _unchecked(
    "proposition-3.3",
    "Unaware learners have linear regret",
    "Uniform play has linear regret.",
    "So have greedy and LinUCB, in every equilibrium.",
)
ggtm_equilibria = _unchecked(
    "theorem-4.2",
    "GGTM's regret in every equilibrium",
    "Assumption 1.",
    "The regret is Õ(K²√(KT)). Lemmas D.4 to D.7 lead to it.",
)
optgtm_truth = _unchecked(
    "theorem-5.1",
    "The truth under OptGTM",
    "Assumption 2: no arm's upper index is below its mean.",
    "The truth is an Õ(d√(KT))-equilibrium, with regret of that order.",
)
optgtm_equilibria = _unchecked(
    "theorem-5.2",
    "OptGTM's regret in every equilibrium",
    "Assumption 2.",
    "The regret is Õ(dK²√(KT)). Lemmas E.5 to E.8 lead to it.",
)
linear_reports = _unchecked(
    "corollary-e.9",
    "OptGTM against linear reports",
    "Each arm's means are a fixed linear function of its reports.",
    "The regret is Õ(d√(KT)) in every equilibrium.",
)
