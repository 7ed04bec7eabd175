"""The exit codes that other programs rely on."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    REJECTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    OUR_FAULT = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def exit_for(passes: bool | None) -> Exit:
    """None is a question that is open."""
    return Exit.UNDECIDED if passes is None else Exit.DONE if passes else Exit.REJECTED
