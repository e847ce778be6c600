"""Runs the benchmarks one after another, each in a process of its own: python -m benchmarks [NAME ...]"""

import subprocess
import sys

SPEED = {
    "startup": [],
    "interfaces": [],
    "journal": [],
    "workshop": ["scaling"],
    "realm_speed": ["--agents", "100", "--seconds", "300"],
    "turns": [],
    "console": [],
    "evaluation": [],
    "orders": [],
    "skills": [],
}


def main() -> int:
    failed = 0
    for name in sys.argv[1:] or SPEED:
        print(f"\n# {name}", flush=True)
        failed += subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *SPEED.get(name, ())]).returncode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
