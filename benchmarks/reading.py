"""Time and peak memory to read a 1000×1000 game with six decimals, from each kind of file."""

import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.decoder.certificate import certificate_from_data, read_stored
from certify.jobs.instance.reader import read_instance
from certify.kernel.values import Certificate

SIZE = 1000
FILES = ("with-csv.yaml", "inline.yaml", "game.nfg", "certificate.json")


def write_files(folder: Path) -> None:
    chance = random.Random(0)
    matrices = {
        key: [",".join(f"{chance.random():.6f}" for _ in range(SIZE)) for _ in range(SIZE)]
        for key in ("leader_payoffs", "follower_payoffs")
    }
    named, inline, gambit, stored = (folder / name for name in FILES)
    for key, rows in matrices.items():
        (folder / f"{key}.csv").write_text("\n".join(rows))
    named.write_text("".join(f"{key}: {key}.csv\n" for key in matrices))
    inline.write_text("".join(f"{k}: [[" + "],\n [".join(m) + "]]\n" for k, m in matrices.items()))
    payoffs = "\n".join(row for rows in matrices.values() for row in rows).replace(",", " ")
    gambit.write_text(f'NFG 1 R "" {{ "a" "b" }} {{ {SIZE} {SIZE} }}\n{payoffs}')
    stored.write_text(json_text(certificate_to_data(Certificate("sse", read_instance(named)))))


def measure(path: Path) -> str:
    start = time.process_time()
    if path.suffix == ".json":
        certificate_from_data(read_stored(path).data)
    else:
        read_instance(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return f"{path.name:18} {time.process_time() - start:5.1f} s {peak:5} MiB"


def main() -> None:
    # A process of its own for each job, so that each peak is that job's.
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        pool.submit(write_files, Path(folder)).result()
        print(*pool.map(measure, (Path(folder, name) for name in FILES)), sep="\n")


if __name__ == "__main__":
    main()
