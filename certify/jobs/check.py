"""Search for a certificate, and pass it through the kernel before anyone sees it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from certify.followers.certifier import AboutCommitment, WhyOpen, caveats, certifier_of
from certify.followers.choice import Choice, settled
from certify.games import sse as faces
from certify.games.coverage.robust import find_coverage_robust
from certify.games.coverage.value import find_coverage_range, solve_coverage
from certify.games.lp.solver import Solver
from certify.games.robust import find_robust
from certify.games.sse_range import find_sse_range
from certify.kernel import verify
from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.bounds import bases, verdict_of
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.security.values import CoverageBoxCertificate, CoverageCertificate
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance
from certify.model.errors import FalseClaim, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

_Committed = tuple[Certificate, Sse, list[str]]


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


def _in_coverage_form(bare: Certificate, instance: CoverageInstance) -> _Committed:
    found = solve_coverage(instance.game)
    sse = Sse(found.value, found.coverage, found.response, ())
    if (box := instance.box) is None:
        return CoverageCertificate(bare.kind, instance, found), sse, []
    robust, others, is_exhaustive = find_coverage_robust(instance, box, sse.mix)
    value = find_coverage_range(instance, box, [robust.mix, sse.mix, *others])
    note = "was exhaustive" if is_exhaustive else "was greedy, so a better one may exist"
    certificate = CoverageBoxCertificate(bare.kind, instance, sse_range=value, robust=robust)
    return certificate, sse, [_about_robust(note)]


def _about_robust(note: str) -> str:
    return AboutCommitment(f"The search for the robust commitment {note}.")


def _commitment(bare: Certificate, solver: Solver, progress: Progress) -> _Committed:
    """Adds V, with notes. With payoff ranges, the middle game's `Sse` is only where we start."""
    if isinstance(instance := bare.instance, CoverageInstance):
        return _in_coverage_form(bare, instance)
    sse = faces.solve_sse(instance.game, solver, progress)
    if instance.security:
        sse = replace(sse, coverage=tuple(instance.security.coverage(sse.mix)))
    if (box := instance.box) is None:
        return replace(bare, sse=sse), sse, []
    progress("a robust commitment", 0, 1)
    robust, is_exhaustive = find_robust(box, solver, sse.mix, sse.response)
    value = find_sse_range(box, solver, [robust.mix, sse.mix], sse.response, progress)
    note = "was exhaustive" if is_exhaustive else "ran out of budget, so a better one may exist"
    certificate = BoxCertificate(bare.kind, bare.instance, sse_range=value, robust=robust)
    return certificate, sse, [_about_robust(note)]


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
        committed, sse, notes = _commitment(bare, solver, progress)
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
    certificate, _, notes = _commitment(Certificate("sse", instance), Solver(), progress)
    return _checked(certificate, notes, progress)
