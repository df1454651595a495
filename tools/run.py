#!/usr/bin/env python3
"""Run Titanfield from a checkout, with nothing but Python. It makes .venv and installs into it when needed.

python3 tools/run.py play                    open the menu
python3 tools/run.py play BATTLE [FLAGS]     play a scenario or a save
python3 tools/run.py play COMMAND [FLAGS]    run any other command, such as list or simulate
python3 tools/run.py test [PYTEST FLAGS]     run the tests
"""

# Annotations are quoted so that Python 3.6 can read this file, and be told that it is too old.

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
COMMANDS = ("play", "table", "replay", "list", "rules", "check", "render", "svg", "simulate", "odds", "import")


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        running = ".".join(map(str, sys.version_info[:3]))
        sys.exit(f"Titanfield needs Python 3.11 or later, and this is {running}. See https://www.python.org/downloads/")
    action, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    if action == "play":
        install("game")
        # -P: a folder called `game` where the player happens to stand must not be imported.
        return subprocess.call([str(PYTHON), "-P", "-m", "game", *game_arguments(rest)])
    if action == "test":
        install("dev")
        folder = Path.cwd() if ROOT in Path.cwd().parents and rest else ROOT
        return subprocess.call([str(PYTHON), "-m", "pytest", *pytest_arguments(rest)], cwd=folder)
    asked = action in ("-h", "--help")
    print(__doc__, file=sys.stdout if asked else sys.stderr)
    return 0 if asked else 2


def game_arguments(given: "list[str]") -> "list[str]":
    return given if not given or given[0] in (*COMMANDS, "--help", "--version") else ["play", *given]


def pytest_arguments(given: "list[str]") -> "list[str]":
    """All cores, unless the flags choose for themselves or need one process."""
    decided = r"-n.*|--numprocesses.*|(-p)?no:xdist|-s|--capture=no|--pdb|--trace|--co|--collect-only"
    return (
        given if any(re.fullmatch(decided, flag) for flag in given) else ["-n", "auto", "--dist", "loadgroup", *given]
    )


def install(what: str) -> None:
    """`dev` includes `game`. A stamp records which pyproject.toml, in which folder, was installed."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / f"titanfield-{kind}.stamp" for kind in (what, "dev")]
    if PYTHON.exists() and any(stamp.is_file() and stamp.read_text() == wanted for stamp in stamps):
        return
    if not has_pip():
        advice = f"On Debian and Ubuntu, install the package python3-venv. If {VENV} is left from before, delete it."
        step("Making .venv", [sys.executable, "-m", "venv", str(VENV)], advice)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    advice = "The first run needs an internet connection; pip's own message is above."
    step("Installing Titanfield's libraries", [*pip, ".[dev]" if what == "dev" else "."], advice)
    stamps[0].write_text(wanted)


def has_pip() -> bool:
    """Making a venv can fail half way, and leave a Python with no pip."""
    return PYTHON.exists() and not subprocess.run([str(PYTHON), "-m", "pip", "-V"], capture_output=True).returncode


def step(title: str, command: "list[str]", advice: str) -> None:
    print(f"{title}...", file=sys.stderr, flush=True)
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"{title} failed. {advice}")


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
