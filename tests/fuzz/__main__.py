"""Fuzz the parsers with atheris: python -m tests.fuzz [--seconds N] [PARSER ...]

Needs the `fuzz` extra. An input that fails is saved under build/fuzz/.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gridroute.formats"]):
    import gridroute.formats.files  # noqa: F401

from tests.fuzz.targets import TARGETS

FOLDER = Path("build/fuzz")


def fuzz(name, seconds):
    """Never returns: atheris ends the process."""
    target, seeds = TARGETS[name]
    corpus = FOLDER / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-", "-timeout=20", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *flags, "-print_final_stats=1"], target)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=120, help="for each parser (default 120)")
    parser.add_argument("names", nargs="*", metavar="PARSER", help=f"any of {', '.join(TARGETS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(TARGETS):
        parser.error(f"no such parser: {', '.join(sorted(unknown))}")
    if len(arguments.names) == 1:
        fuzz(arguments.names[0], arguments.seconds)
    failed = []
    for name in arguments.names or TARGETS:
        print(f"Fuzzing {name}", flush=True)
        if subprocess.call([sys.executable, "-m", "tests.fuzz", f"--seconds={arguments.seconds}", name]):
            failed.append(name)
    sys.exit(f"Findings in: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
