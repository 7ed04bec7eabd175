"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them."""

import os
import pkgutil
import platform
import subprocess
import sys

import benchmarks


def main() -> None:
    found = (module.name for module in pkgutil.iter_modules(benchmarks.__path__))
    names = sorted(name for name in found if not name.startswith("_"))
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or names:
        print(f"\n== {name}", flush=True)
        # A process each, or a child's peak memory would include that of earlier benchmarks.
        code = f"from benchmarks.{name} import main; main()"
        subprocess.run([sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    main()
