"""Appendix D's test: find the best honeypot attack, and fill in its sections."""

from dataclasses import replace

from certify.followers.certifier import AboutAttack
from certify.followers.ucb.search.attack import AttackSearch
from certify.followers.ucb.search.exploits import Exploits
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.honeypots import Honeypots
from certify.followers.ucb.search.lock_in import find_dominance, find_lock_in, with_closed_form
from certify.followers.ucb.search.sure_lock_in import find_survival
from certify.games.lp.solver import Solver
from certify.kernel.budget import require_affordable
from certify.kernel.game.values import Sse
from certify.kernel.ucb.admissible import is_admissible, quantities_of
from certify.kernel.ucb.in_box import is_admissible_in_box
from certify.kernel.ucb.programs import lead
from certify.kernel.ucb.values import Attack, LockIn
from certify.kernel.ucb.verdict import margin_of, whole_horizon_of
from certify.kernel.values import Certificate
from certify.model.errors import Undecided
from certify.model.progress import Progress


class _AppendixD:
    """Fills in the attack's sections, so that those before a spent budget are kept."""

    def __init__(self, floats: FloatInstance, sse: Sse, solver: Solver, progress: Progress) -> None:
        self.floats, self.instance, self.sse = floats, floats.instance, sse
        self.solver, self.progress = solver, progress
        self.honeypots = Honeypots(self.instance.game, solver)
        self.certificate = Certificate("check", self.instance, sse, verdict="undecided")
        self.notes: list[str] = []

    def run(self) -> None:
        instance, keys = self.instance, self.instance.attack
        if keys.is_complete and instance.game.n > 1:
            attack = Attack(
                keys.target or 0, keys.honeypot or (), keys.exploit or (), keys.honeypot_rounds or 0
            )
            self._describe(attack)
            baits = lead(instance.game, attack.target, attack.honeypot) > 0
            return self._judge(attack, find_lock_in(self.floats, attack) if baits else None)

        search = AttackSearch(self.floats, self.sse.value, self.honeypots)
        found = search.best(self.progress)
        if found is None:
            obstacles = tuple(sorted(search.obstacles, key=lambda obstacle: obstacle.target))
            self.certificate = replace(
                self.certificate, verdict="rejected", scope="none_admissible", obstacles=obstacles
            )
            return None
        if search.skipped_programs:
            self.notes.append(
                f"To stay within its budget, the search tried only pure honeypots for "
                f"{search.skipped_programs:,} targets."
            )
        attack, lock_in = found.attack, found.lock_in
        if found.margin <= 0 and instance.is_noisy:
            # Show the attack that noise defeats, so that a σ which it survives can be given.
            quiet = FloatInstance(replace(instance, noise=None))
            other = AttackSearch(quiet, self.sse.value, self.honeypots).best(self.progress)
            if other and other.margin > 0:
                attack, lock_in = other.attack, find_lock_in(self.floats, other.attack)
                self.notes.append(
                    "Noise defeats every attack found. The one shown is the best without noise."
                )
        self._describe(attack)
        return self._judge(attack, lock_in)

    def drop_if_too_long(self) -> None:
        try:
            require_affordable(self.certificate)
        except Undecided as error:
            self.certificate = Certificate("check", self.instance, self.sse, verdict="undecided")
            self.notes = [f"The attack is undecided: {error}."]

    def _describe(self, attack: Attack) -> None:
        optimum = self.honeypots.optimum(attack.target)
        self.certificate = replace(
            self.certificate,
            scope="given" if self.instance.attack.is_complete else "best_found",
            attack=attack,
            quantities=quantities_of(self.instance, attack, optimum.value),
            honeypot_lp=optimum,
        )
        if is_admissible(self.instance, self.sse.value, attack):
            exploits = Exploits(self.instance, self.sse.value, attack.target)
            self.certificate = replace(self.certificate, exploit_lp=exploits.optimum(self.solver))
        else:
            self.certificate = replace(self.certificate, verdict="rejected")

    def _judge(self, attack: Attack, lock_in: LockIn | None) -> None:
        if lock_in is None:
            return
        instance, value = self.instance, self.sse.value
        admissible = is_admissible(instance, value, attack)
        margin = margin_of(instance, value, attack, lock_in.rounds)
        self.certificate = replace(
            self.certificate,
            verdict="accepted" if admissible and margin > 0 else "rejected",
            lock_in=with_closed_form(instance, attack, lock_in),
            dominance=find_dominance(self.floats, attack) if instance.is_exact else None,
            margin=margin,
            whole_horizon=whole_horizon_of(self.certificate, attack, lock_in.rounds),
        )
        if admissible and margin <= 0 and instance.noise and instance.is_noisy:
            survives = find_survival(instance, instance.noise, value, attack)
            self.certificate = replace(self.certificate, survives=survives)


def _in_every_game(certificate: Certificate, solver: Solver, progress: Progress) -> Certificate:
    """With payoff ranges an attack can be accepted for all games at once, but never rejected."""
    instance, value = certificate.instance, certificate.commitment[0].at_most
    # Aim at the game that pays the leader least, and at the highest V that it must beat.
    middle = replace(instance, game=replace(instance.game, leader=instance.lower.leader), box=None)
    search = AttackSearch(FloatInstance(middle), value, Honeypots(middle.game, solver))
    found = search.best(progress)
    if found is None or not is_admissible_in_box(instance, value, found.attack):
        return replace(certificate, verdict="undecided")
    attack, lock_in = found.attack, find_lock_in(FloatInstance(instance), found.attack)
    margin = margin_of(instance, value, attack, lock_in.rounds)
    judged = replace(
        certificate,
        verdict="accepted" if margin > 0 else "undecided",
        scope="given" if instance.attack.is_complete else "best_found",
        attack=attack,
        lock_in=lock_in,
        margin=margin,
        whole_horizon=whole_horizon_of(certificate, attack, lock_in.rounds),
    )
    require_affordable(judged)
    return judged


def test_attack(
    certificate: Certificate, sse: Sse | None, solver: Solver, progress: Progress
) -> tuple[Certificate, list[str]]:
    if sse is None:
        return replace(certificate, verdict="undecided"), []
    if certificate.instance.box:
        try:
            return _in_every_game(certificate, solver, progress), []
        except Undecided as error:
            return replace(certificate, verdict="undecided"), [
                AboutAttack(f"It is undecided: {error}.")
            ]
    test = _AppendixD(FloatInstance(certificate.instance), sse, solver, progress)
    try:
        test.run()
    except Undecided as error:
        test.notes.append(f"The attack is undecided: {error}.")
    test.drop_if_too_long()
    return test.certificate, list(map(AboutAttack, test.notes))
