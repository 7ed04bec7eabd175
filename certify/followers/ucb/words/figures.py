"""The work behind a report's plots. None of it changes the certificate."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from certify.followers.choice import Choice
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.lock_in import find_lock_in
from certify.followers.ucb.words.index_plot import index_plot
from certify.followers.ucb.words.plots import (
    Curve,
    margin_plot,
    simulated_plot,
    total_plot,
)
from certify.kernel.game.values import Sse
from certify.kernel.ucb.lock_in import check_locked_rounds
from certify.kernel.ucb.settings import Ucb, ucb_of
from certify.kernel.ucb.values import Attack, LockIn
from certify.kernel.ucb.verdict import margin_of
from certify.kernel.values import Certificate
from certify.lab.leaders import plan_for
from certify.lab.loop import Tape
from certify.lab.match import Match
from certify.lab.pairing import Pairing, Watcher
from certify.model import job_limits
from certify.model.errors import FalseClaim, InputError, Undecided
from certify.model.game import Matrix
from certify.model.instance import AttackKeys, Instance
from certify.model.numbers import decimal_text, to_decimal
from certify.model.progress import Progress
from certify.pages.page import Paragraph, Plot
from certify.pages.plots import FLOAT_RANGE, fits_floats
from certify.pages.words import standing

_CURVE_POINTS = 400


def _with_c(instance: Instance, low: Fraction, high: Fraction) -> Instance:
    return replace(instance, follower=Ucb((low, high), ucb_of(instance).clock))


def _one_c(instance: Instance) -> Instance:
    return _with_c(instance, ucb_of(instance).c_squared[0], ucb_of(instance).c_squared[0])


def _size(payoffs: Matrix) -> Fraction:
    return max(abs(payoffs.least()), abs(payoffs.most()))


def _rough_c(instance: Instance) -> float:
    return float(to_decimal(ucb_of(instance).c_squared[0], 17).sqrt())


def _indices(instance: Instance, attack: Attack, lock_in: LockIn) -> Plot | None:
    if instance.is_exact:
        return index_plot(instance, attack, lock_in, "Drawn from the proved path")
    quiet = replace(_one_c(instance), noise=None)
    changes = ["without noise"] * instance.is_noisy + ["at the least c"] * ucb_of(instance).is_range
    try:
        path = find_lock_in(FloatInstance(quiet), attack)
    except Undecided:
        return None
    return index_plot(quiet, attack, path, f"Illustration only, {' and '.join(changes)}")


def _margins(
    trials: Iterable[tuple[Fraction | int, Instance, Attack]], value: Fraction
) -> Iterator[tuple[Fraction | int, Fraction]]:
    """The trials get dearer, so they stop when their budget is spent."""
    work = 0
    for place, instance, attack in trials:
        try:
            lock_in = find_lock_in(FloatInstance(instance), attack)
            steps = len(lock_in.stretches) + (len(lock_in.switch.path) if lock_in.switch else 200)
            work += (steps + 1) * instance.game.n
            if work > job_limits.PLOT_COMPARISONS:
                return
            check_locked_rounds(instance, attack, lock_in)
        except Undecided:
            return
        except FalseClaim as error:
            raise RuntimeError(f"the kernel refused our own lock-in: {error}") from error
        yield place, margin_of(instance, value, attack, lock_in.rounds)


def _margin(instance: Instance, value: Fraction, attack: Attack, margin: Fraction) -> Plot:
    c, room = _rough_c(instance), instance.rounds - instance.opening
    each_c = sorted({Fraction(f"{c * 10 ** (step / 10):.2g}") for step in range(-10, 11)})
    longest = min(room, max(10**4, 100 * attack.honeypot_rounds))
    lengths = {min(int(float(f"{longest ** (step / 20):.2g}")), room) for step in range(21)}
    by_c = ((x, _with_c(instance, x * x, x * x), attack) for x in each_c)
    by_length = ((n, instance, replace(attack, honeypot_rounds=n)) for n in sorted({0} | lengths))
    return margin_plot(
        list(_margins(by_c, value)),
        list(_margins(by_length, value)),
        (None if ucb_of(instance).is_range else c, attack.honeypot_rounds, margin),
        "Checked point by point" + ", as lower bounds" * (not instance.is_exact),
    )


def _running_gain(match: Match, value: Fraction) -> Curve:
    gains = np.array([[payoff - value for payoff in row] for row in match.leader_payoffs], float)
    played = []

    def keep(first: int, tape: Tape) -> None:
        played.append(gains[tape.moves, tape.actions])

    Pairing(match, Choice.of(match.instance.learner)).play(0, Watcher(on_tape=keep))
    totals = np.concatenate([[0.0], *played]).cumsum()
    rounds = np.unique(np.linspace(0, len(totals) - 1, _CURVE_POINTS + 1).round().astype(int))
    return [(int(t), float(totals[t])) for t in rounds]


def _simulated_rounds(instance: Instance) -> int:
    most = min(job_limits.PLOT_ROUNDS, 20 * job_limits.PLOT_ROUNDS // instance.game.n)
    # Where floats cannot see the bonus beside the payoffs, the simulator settles rounds exactly.
    if _rough_c(instance) < 1e-6 * _size(instance.game.follower):
        most //= 100
    return min(instance.rounds, max(most, instance.opening + 1))


def _simulated(certificate: Certificate, sse: Sse) -> Plot | Paragraph:
    instance = certificate.instance
    played = replace(_one_c(instance), horizon=_simulated_rounds(instance), attack=AttackKeys())
    leaders = ["revert"] * bool(certificate.attack) + ["steer"] * bool(certificate.bounds) + ["sse"]
    try:
        plans = {leader: plan_for(leader, certificate) for leader in leaders}
        curves = {name: _running_gain(Match(played, plans[name]), sse.value) for name in plans}
    except InputError as error:
        return Paragraph(f"Nothing was simulated: {error}.", aside=True)
    part = "all" if played.rounds == instance.rounds else "only the first"
    setting = f"over {part} {played.rounds:,} rounds"
    if ucb_of(instance).is_range:
        setting += f", at c = {decimal_text(Fraction(_rough_c(instance)))}"
    setting += ", with seed 0" * instance.is_noisy
    if any(plan.ignores_noise for plan in plans.values()):
        setting += ". Steering plays the noise-free game's policy, not the one in the table above"
    return simulated_plot(curves, setting)


def _fits_floats(instance: Instance) -> bool:
    low, high = ucb_of(instance).c_squared
    return fits_floats(instance) and low * FLOAT_RANGE**2 >= 1 and high <= FLOAT_RANGE**2


def plots_of(certificate: Certificate, progress: Progress) -> dict[str, Plot | Paragraph]:
    instance, sse, attack = certificate.instance, certificate.sse, certificate.attack
    if instance.box:
        reason = "There are no plots of play, because each game in the ranges has its own."
        return {"total": Paragraph(reason, aside=True)}
    if sse is None:
        return {}
    if not _fits_floats(instance):
        reason = "There are no plots, because this game's numbers are too large or small to draw."
        return {"total": Paragraph(reason, aside=True)}
    plots: dict[str, Plot | Paragraph | None] = {}
    progress("drawing", 0, 3)
    if attack and certificate.lock_in:
        plots["indices"] = _indices(instance, attack, certificate.lock_in)
    if attack and certificate.whole_horizon:
        plots["total"] = total_plot(certificate, sse, attack, standing(instance))
    progress("drawing", 1, 3)
    if attack and certificate.margin is not None:
        plots["margin"] = _margin(instance, sse.value, attack, certificate.margin)
    progress("drawing", 2, 3)
    plots["simulated"] = _simulated(certificate, sse)
    return {name: plot for name, plot in plots.items() if plot}
