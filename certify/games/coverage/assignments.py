"""A way to play a coverage: at most n assignments, each with its chance.

Lay the targets' chances end to end, and drop a comb with a tooth for each resource, one unit apart,
at a random offset below 1. Each target is then hit with its own chance, and never twice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

from certify.formats.csv_rows import Cell, write_csv
from certify.kernel.box.values import BoxCertificate
from certify.kernel.values import Certificate
from certify.model import job_limits
from certify.model.coverage import coverage_of, resources_of
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance
from certify.model.numbers import as_integers


def comb(coverage: Sequence[Fraction]) -> Iterator[tuple[Fraction, tuple[int, ...]]]:
    """Each chance, with the targets that are then covered."""
    shares, whole = as_integers(coverage)
    teeth = [0] * (sum(shares) // whole)
    # Past each offset, some teeth move on to other targets.
    moves: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for target, (start, end) in enumerate(pairwise([0, *accumulate(shares)])):
        tooth, offset = divmod(start, whole)
        if start < end:
            moves[offset].append((tooth, target))
        if end > (tooth + 1) * whole:
            moves[0].append((tooth + 1, target))
    for offset, following in pairwise([*sorted(moves), whole]):
        for tooth, target in moves[offset]:
            teeth[tooth] = target
        yield Fraction(following - offset, whole), tuple(teeth)


def _require_fitting(instance: Instance) -> None:
    if not (resources := resources_of(instance)):
        raise InputError("assignments: are for a game that is given by the key `security`")
    if instance.game.n * resources > job_limits.ASSIGNED_TARGETS:
        raise InputError(
            f"assignments: targets times resources may be at most {job_limits.ASSIGNED_TARGETS:,}; "
            "--json has the coverage"
        )


def played_coverage(certificate: Certificate) -> Sequence[Fraction] | None:
    """Of the commitment; with payoff ranges, of the robust one."""
    found = certificate.robust if isinstance(certificate, BoxCertificate) else certificate.sse
    return coverage_of(certificate.instance, found.mix) if found else None


def assignments_of(certificate: Certificate) -> list[tuple[Fraction, tuple[str, ...]]]:
    _require_fitting(certificate.instance)
    if (coverage := played_coverage(certificate)) is None:
        raise Undecided("no commitment was found, so there are no assignments")
    name = certificate.instance.game.follower_name
    return [(chance, tuple(map(name, targets))) for chance, targets in comb(coverage)]


def require_assignments(instance: Instance, path: Path | None) -> None:
    """Refuses, before any work, what could not be saved."""
    if path:
        _require_fitting(instance)
        if path.suffix.lower() != ".csv":
            raise InputError(f"{path}: the file will hold CSV, so end its name in .csv")


def saved_assignments(certificate: Certificate, path: Path | None) -> list[str]:
    """Says what was saved, if anything."""
    if path is None:
        return []
    rows = assignments_of(certificate)
    header = ("chance", *(f"resource {k + 1}" for k in range(len(rows[0][1]))))
    cells: list[Sequence[Cell]] = [[chance, *names] for chance, names in rows]
    write_csv(path, [header, *cells])
    which = "robust commitment" if certificate.instance.box else "commitment"
    return [f"To play the {which}, draw one row of {path} by its chance in each round."]
