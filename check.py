"""Run every check, installing what they need: python check.py [--quick] [pytest's arguments]

--quick leaves out the JavaScript, the browsers and every test that is not marked `quick`.
"""

import os
import shutil
import subprocess
import sys

import bootstrap

# Each browser's Debian package, and the programs that will do in its place.
BROWSERS = {"chromium": ["chromium"], "firefox-esr": ["firefox-esr", "firefox"]}

PYTHON_CHECKS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports"],
]
PYTEST = ["pytest", "--numprocesses=2", "--dist=loadfile"]


def install_browsers() -> None:
    missing = [name for name, programs in BROWSERS.items() if not any(map(shutil.which, programs))]
    if not missing:
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        steps = (["update"], ["install", "--yes", *missing])
        if not any(subprocess.call(["apt-get", "-qq", *step], env=environment) for step in steps):
            return
    if bootstrap.run("playwright", "install", *(name.removesuffix("-esr") for name in missing)):
        sys.exit(f"Could not install a browser. Put {' and '.join(missing)} on PATH.")


def main() -> None:
    bootstrap.install("test")
    arguments = [word for word in sys.argv[1:] if word != "--quick"]
    if "--quick" in sys.argv:
        checks = [*PYTHON_CHECKS, [*PYTEST, "-m", "quick", *arguments]]
    else:
        install_browsers()
        checks = [*PYTHON_CHECKS, ["python", "check_javascript.py"], [*PYTEST, *arguments]]
    failed = []
    for check in checks:
        print("$", *check, flush=True)
        if bootstrap.run(*check, cwd=bootstrap.ROOT):
            failed.append(" ".join(check))
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
