"""`certify reproduce table1`: the paper's six rows, played again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from statistics import mean

from certify.followers.choice import Choice
from certify.formulas.attack import margin
from certify.games.pure import pure
from certify.kernel.game.values import Sse
from certify.kernel.ucb.settings import Ucb
from certify.kernel.ucb.values import Attack
from certify.lab import plan
from certify.lab.leaders import certificate_for, sse_of
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.lab.results import Run, Table1, Table1Row, mean_of
from certify.lab.table1.games import matrix_game, security_game, toy_game
from certify.model.game import Game, Mixture
from certify.model.instance import AttackKeys, Instance
from certify.model.progress import Progress, silent

COLUMNS = ("deceptive", "baseline", "difference", "target_frequency", "switch", "escape")
_PAPER = {
    "Matrix": "2107.27 9896.70 -7789.43 0.00595 34 36",
    "Security": "3058.05 3048.45 9.60 0.00365 34 36",
    "Cert. UCB, no revert": "4950.00 95008.68 -90058.68 0.02975 1002 4528",
    "Cert. UCB, revert": "150187.61 95008.68 55178.93 0.82936 1002 4528",
    "Cert. CP, revert": "94481.64 95008.68 -527.04 0.52471 1002 1005",
    "Cert. EXP3, revert": "172435.94 89671.03 82764.91 0.95349 1056.2 1070.2",
}
_TOY_PLAYERS = {  # the follower, and whether the leader reverts
    "Cert. UCB, no revert": ("ucb", False),
    "Cert. UCB, revert": ("ucb", True),
    "Cert. CP, revert": ("changepoint", True),
    "Cert. EXP3, revert": ("exp3", True),
}
_GENERATED_SEEDS, _TOY_SEEDS = 20, 5
_TOY_ATTACK = Attack(0, pure(0, 2), pure(1, 2), 1000)


@dataclass(frozen=True)
class _Trial:
    deceptive: Run
    baseline: Run
    commitment: Fraction  # T·V
    failed: str


def failed_condition(instance: Instance, value: Fraction, attack: Attack | None, run: Run) -> str:
    """The first of Proposition C.5's three conditions that fails on this path, or `none`.

    The paper does not separate the last two. The signalling loss counts as unbounded here if
    even a lock-in to the last round would not repay it.
    """
    if attack is None:
        return "assumptions"
    leader, rounds = instance.game.leader, instance.rounds
    l_star, h_min = (
        leader.expected(attack.exploit, attack.target),
        min(leader.against(attack.honeypot)),
    )
    tau = rounds if run.switch_round is None else run.switch_round
    locked = (run.escape_round or rounds + 1) - 1 - tau
    if l_star <= value:
        return "assumptions"
    if margin(rounds - tau, l_star, value, tau, h_min) <= 0:
        return "signalling_loss"
    return "none" if margin(locked, l_star, value, tau, h_min) > 0 else "lock_in"


def _trial(
    instance: Instance, sse: Sse, attack: Attack | None, kind: str, reverts: bool, seed: int
) -> _Trial:
    """A leader without an admissible attack commits."""
    honest = deceptive = plan.commit(sse.mix, sse.response)
    if attack:
        deceptive = plan.trap(
            *astuple(attack), revert_to=sse.mix if reverts else None, until_dominant=True
        )
    runs = [
        Pairing(Match(instance, p), Choice(kind, (), instance.follower)).play(seed)
        for p in (deceptive, honest)
    ]
    failed = failed_condition(instance, sse.value, attack, runs[0])
    return _Trial(runs[0], runs[1], instance.rounds * sse.value, failed)


def _generated_trial(generate: Callable[[int], Game], seed: int) -> _Trial:
    """Appendix D's two LP optima, for the target on which the search finds its best attack."""
    ucb = Ucb((Fraction(4), Fraction(4)))
    instance = Instance(
        generate(seed), horizon=20_000, follower=ucb, attack=AttackKeys(honeypot_rounds=0)
    )
    found, attack = certificate_for(instance, ["trap"], silent), None
    if found.attack and found.honeypot_lp and found.exploit_lp:
        attack = Attack(found.attack.target, found.honeypot_lp.mix, found.exploit_lp.mix, 0)
    return _trial(instance, sse_of(found), attack, "ucb", False, seed)


def _agrees(values: Sequence[Fraction | int | None], printed: str) -> bool:
    """Whether the exact mean rounds to what the paper prints."""
    known = [Fraction(value) for value in values if value is not None]
    half_digit = Fraction(1, 2 * 10 ** len(printed.partition(".")[2]))
    return bool(known) and abs(mean(known) - Fraction(printed)) <= half_digit


def _row(name: str, trials: Sequence[_Trial]) -> Table1Row:
    paper = dict(zip(COLUMNS, _PAPER[name].split(), strict=True))
    attacked = [trial.deceptive for trial in trials if trial.failed != "assumptions"]
    values: dict[str, Sequence[Fraction | int | None]] = {
        "deceptive": [trial.deceptive.total for trial in trials],
        "baseline": [trial.baseline.total for trial in trials],
        "difference": [trial.deceptive.total - trial.baseline.total for trial in trials],
        "target_frequency": [run.target_frequency for run in attacked],
        "switch": [run.switch_round for run in attacked],
        "escape": [run.escape_round for run in attacked],
    }
    return Table1Row(
        name,
        paper,
        {column: mean_of(values[column]) for column in COLUMNS},
        tuple(column for column in COLUMNS if _agrees(values[column], paper[column])),
        len(trials),
        dict(sorted(Counter(trial.failed for trial in trials).items())),
        sum(trial.deceptive.total > trial.commitment for trial in trials),
        float(sum(trial.commitment for trial in trials) / len(trials)),
    )


def toy_rows(places: int | None = None) -> tuple[Table1Row, ...]:
    """With the exact x_SSE, or with its weights rounded to some decimal places."""
    instance = Instance(
        toy_game(), horizon=200_000, follower=Ucb((Fraction(1, 25), Fraction(1, 25)))
    )
    sse = sse_of(certificate_for(instance, ["sse"], silent))
    if places is not None:
        rounded: Mixture = tuple(round(weight, places) for weight in sse.mix)
        sse = replace(sse, mix=rounded)
    return tuple(
        _row(name, [_trial(instance, sse, _TOY_ATTACK, *players, s) for s in range(_TOY_SEEDS)])
        for name, players in _TOY_PLAYERS.items()
    )


def reproduce_table1(progress: Progress = silent) -> Table1:
    rows = []
    for name, generate in (("Matrix", matrix_game), ("Security", security_game)):
        trials = []
        for seed in range(_GENERATED_SEEDS):
            progress(f"{name.lower()} games", seed, _GENERATED_SEEDS)
            trials.append(_generated_trial(generate, seed))
        rows.append(_row(name, trials))
    return Table1((*rows, *toy_rows()), toy_rows(places=3))
