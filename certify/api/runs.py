"""What the package puts around each of its public functions."""

from collections.abc import Callable
from functools import wraps

from certify.formats.files import Record, one_run


def as_one_run(function: Callable[..., object]) -> Callable[..., object]:
    @wraps(function)
    def guarded(*arguments: object, **keywords: object) -> object:
        with one_run(keywords, Record()):
            return function(*arguments, **keywords)

    guarded.__module__ = "certify"  # This is where pickle must look for it.
    return guarded
