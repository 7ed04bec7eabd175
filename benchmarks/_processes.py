"""The cost of a command, in a process of its own."""

import subprocess
import sys

# A small process starts the command, which would otherwise inherit the peak memory of this one.
_STARTER = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[1:]).returncode in (0, 1)  # 1 is an alarm
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def measured(*command: object) -> tuple[float, float]:
    """Its CPU seconds, and its peak memory in MiB."""
    started = [sys.executable, "-c", _STARTER, *map(str, command)]
    output = subprocess.run(started, check=True, capture_output=True, text=True)
    seconds, memory = output.stdout.split()[-2:]
    return float(seconds), float(memory)
