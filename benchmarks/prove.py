"""What `certify prove` costs, and whether a process that keeps being paused answers the same."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time


def proved(pause: float, hash_seed: int) -> tuple[bytes, float, float]:
    """Its output, its seconds and its CPU seconds. It is paused after each 0.1 s of work."""
    command = [sys.executable, "-m", "certify", "prove", "--json"]
    start, before = time.perf_counter(), sum(os.times()[2:4])
    with tempfile.TemporaryFile() as output:
        environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
        process = subprocess.Popen(command, stdout=output, env=environment)
        while process.poll() is None:
            time.sleep(0.1)
            process.send_signal(signal.SIGSTOP)
            time.sleep(pause)
            process.send_signal(signal.SIGCONT)
        output.seek(0)
        return output.read(), time.perf_counter() - start, sum(os.times()[2:4]) - before


def main() -> None:
    answer, seconds, cpu = proved(0, 1)
    count = len(json.loads(answer)["statements"])
    print(f"{count} statements in {seconds:.0f} s, and {cpu:.0f} CPU seconds")
    slow_answer, slow, _ = proved(0.2, 2)
    verdict = "the same" if slow_answer == answer else "DIFFERENT"
    print(f"paused to {slow / seconds:.1f} times as long, its output is {verdict}")


if __name__ == "__main__":
    main()
