"""Search for a certificate, and pass it through the kernel before anyone sees it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from certify.followers.certifier import caveats, certifier_of
from certify.games import sse as faces
from certify.games.lp.solver import Solver
from certify.kernel import verify
from certify.kernel.game.bounds import bases, verdict_of
from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model.errors import FalseClaim, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent


@dataclass(frozen=True)
class Checked:
    """A certificate that the kernel has accepted, and what a reader should know beside it."""

    certificate: Certificate
    notes: tuple[str, ...]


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
    certifier, solver, bare = certifier_of(instance), Solver(), Certificate("check", instance)
    try:
        sse = faces.solve_sse(instance.game, solver, progress)
    except Undecided as error:
        certificate, _ = certifier.test_attack(bare, solver, progress)
        if certificate == bare:
            raise
        return _checked(certificate, [f"V is undecided: {error}."], progress)
    certificate, notes = certifier.test_attack(replace(bare, sse=sse), solver, progress)
    try:
        found = certifier.find_bounds(instance, sse, progress) if bounds else None
        return _checked(_with_bounds(certificate, found), notes, progress)
    except Undecided as error:
        return _checked(certificate, [*notes, f"The bounds are undecided: {error}."], progress)


@_our_own()
def solve_sse(instance: Instance, progress: Progress = silent) -> Checked:
    sse = faces.solve_sse(instance.game, Solver(), progress)
    return _checked(Certificate("sse", instance, sse), [], progress)
