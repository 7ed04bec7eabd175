"""What keeps a verdict open. Each reason costs further checks, which a sweep does without."""

from certify.followers.certifier import certifier_of
from certify.jobs.check import Checked, check_instance
from certify.jobs.widths import with_widest_cells
from certify.kernel.game.bounds import verdict_of
from certify.kernel.game.values import BoundsVerdict
from certify.model.instance import Instance
from certify.model.progress import Progress


def with_why_open(checked: Checked, progress: Progress) -> Checked:
    certificate, instance = checked.certificate, checked.certificate.instance
    if certificate.bounds is None or verdict_of(certificate) != "open":
        return checked

    def verdict_for(other: Instance) -> BoundsVerdict:
        bounds = check_instance(other, progress).certificate.bounds
        return bounds.verdict if bounds else "open"

    for reason in certifier_of(instance).why_open(instance, verdict_for):
        checked = checked.noting(reason)
    return with_widest_cells(checked, progress)
