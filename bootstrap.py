"""What build.py and check.py share: a private environment, .venv/, with the locked packages."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install(lock_name: str) -> None:
    """Install requirements/`lock_name`.lock and this checkout, unless that is done already."""
    lock = ROOT / "requirements" / f"{lock_name}.lock"
    wanted = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    done = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if done.exists():
        return
    print(f"Installing {lock.relative_to(ROOT)} into {ENVIRONMENT}", flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for packages in (("--require-hashes", "-r", lock), ("--editable", ROOT)):
        if run("python", "-m", "pip", "install", "--quiet", "--no-deps", *packages):
            sys.exit("The installation failed; pip's message above says why.")
    done.touch()


def run(program: str, *arguments: str | Path, cwd: Path | None = None) -> int:
    """Run one of the environment's programs, and give its exit status."""
    try:
        return subprocess.call([PROGRAMS / program, *arguments], cwd=cwd)
    except KeyboardInterrupt:
        sys.exit(130)
