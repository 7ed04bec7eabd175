"""Search for a certificate, and pass it through the kernel before anyone sees it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from certify.followers.certifier import AboutCommitment, WhyOpen, caveats, certifier_of
from certify.followers.choice import Choice, settled
from certify.games import sse as faces
from certify.games.lp.solver import Solver
from certify.games.robust import find_robust
from certify.games.sse_range import find_sse_range
from certify.kernel import verify
from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.bounds import bases, verdict_of
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.values import Certificate
from certify.model.errors import FalseClaim, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent


@dataclass(frozen=True)
class Checked:
    """A certificate that the kernel has accepted, and what a reader should know beside it."""

    certificate: Certificate
    notes: tuple[str, ...]

    def noting(self, *notes: str) -> "Checked":
        return replace(self, notes=(*self.notes, *filter(None, notes)))


@contextmanager
def _our_own() -> Iterator[None]:
    try:
        yield
    except FalseClaim as error:
        raise RuntimeError(f"the kernel refused our own certificate: {error}") from error


def _checked(certificate: Certificate, notes: Iterable[str], progress: Progress) -> Checked:
    progress("checking the certificate", 0, 1)
    verify(certificate)
    return Checked(certificate, (*notes, *caveats(certificate)))


def _commitment(
    bare: Certificate, sse: Sse, solver: Solver, progress: Progress
) -> tuple[Certificate, list[str]]:
    """Adds V, with notes. With payoff ranges, the middle game's `sse` is only where we start."""
    if (box := bare.instance.box) is None:
        return replace(bare, sse=sse), []
    progress("a robust commitment", 0, 1)
    robust, is_exhaustive = find_robust(box, solver, sse.mix, sse.response)
    value = find_sse_range(box, solver, [robust.mix, sse.mix], sse.response, progress)
    note = "was exhaustive" if is_exhaustive else "ran out of budget, so a better one may exist"
    certificate = BoxCertificate(bare.kind, bare.instance, sse_range=value, robust=robust)
    return certificate, [AboutCommitment(f"The search for the robust commitment {note}.")]


def _with_bounds(certificate: Certificate, found: Bounds | None) -> Certificate:
    """Adds what no search need know: the verdict takes the best leader of the whole certificate."""
    if found is None:
        return certificate
    instance = certificate.instance
    judged = replace(
        found,
        verdict=verdict_of(replace(certificate, bounds=found)),
        basis=bases(instance, found.basis),
        follower_under_commitment=instance.rounds * certificate.commitment[1].at_most,
    )
    return replace(certificate, bounds=judged)


@_our_own()
def check_instance(
    instance: Instance, progress: Progress = silent, *, bounds: bool = True
) -> Checked:
    """Whatever was proved before a budget ran out is kept, and a note names the rest."""
    instance = settled(instance)
    certifier, solver, bare = certifier_of(instance), Solver(), Certificate("check", instance)
    try:
        sse = faces.solve_sse(instance.game, solver, progress)
        committed, notes = _commitment(bare, sse, solver, progress)
    except Undecided as error:
        certificate, _ = certifier.test_attack(bare, None, solver, progress)
        if certificate == bare:
            raise
        return _checked(certificate, [WhyOpen(f"V is undecided: {error}.")], progress)
    certificate, attack_notes = certifier.test_attack(committed, sse, solver, progress)
    notes += attack_notes
    try:
        found = certifier.find_bounds(instance, sse, progress) if bounds else None
        return _checked(_with_bounds(certificate, found), notes, progress)
    except Undecided as error:
        return _checked(
            certificate, [*notes, WhyOpen(f"The bounds are undecided: {error}.")], progress
        )


@_our_own()
def solve_sse(instance: Instance, progress: Progress = silent) -> Checked:
    if isinstance(instance.follower, Choice):  # whose defaults may need a horizon, and V does not
        instance = replace(instance, follower=None, horizon=None)
    sse = faces.solve_sse(instance.game, Solver(), progress)
    return _checked(*_commitment(Certificate("sse", instance), sse, Solver(), progress), progress)
