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
