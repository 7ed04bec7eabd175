"""How many cores a job may use."""

from joblib import cpu_count

from certify.model import job_limits
from certify.model.errors import InputError


def worker_count(workers: int | None) -> int:
    """By default one for each core that this process may use."""
    if workers is not None and (type(workers) is not int or not 1 <= workers <= job_limits.WORKERS):
        raise InputError(f"workers: must be a whole number from 1 to {job_limits.WORKERS:,}")
    return workers or int(cpu_count())
