"""Run every check, installing what they need: python check.py [--quick] [pytest's arguments]

--quick leaves out the JavaScript, the browsers, LaTeX and every test that is not marked `quick`.
"""

import os
import shutil
import subprocess
import sys

import bootstrap

# Each browser's Debian package, and the programs that will do in its place.
BROWSERS = {
    "chromium": ["chromium"],  # For the benchmarks and the manual's pictures.
    "chromium-headless-shell": ["chromium-headless-shell"],
    "firefox-esr": ["firefox-esr", "firefox"],
}
# WebKit, and a screen for it. Only Linux has them.
WEBKIT = {"webkit2gtk-driver": "WebKitWebDriver", "xvfb": "xvfb-run", "xauth": "xauth"}

PYTHON_CHECKS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports"],
]
PYTEST = ["pytest", "--numprocesses=2", "--dist=loadfile"]


def apt_install(*words: str) -> bool:
    if not shutil.which("apt-get") or os.geteuid():
        return False
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    steps = (["update"], ["install", "--yes", *words])
    return not any(subprocess.call(["apt-get", "-qq", *step], env=environment) for step in steps)


def install_browsers() -> None:
    missing = [name for name, programs in BROWSERS.items() if not any(map(shutil.which, programs))]
    if not missing or apt_install(*missing):
        return
    if bootstrap.run("playwright", "install", *(name.removesuffix("-esr") for name in missing)):
        sys.exit(f"Could not install a browser. Put {' and '.join(missing)} on PATH.")


def install_webkit() -> None:
    missing = [name for name, program in WEBKIT.items() if not shutil.which(program)]
    if missing and sys.platform == "linux" and not apt_install("--no-install-recommends", *missing):
        sys.exit(f"The tests need WebKit. Run: sudo apt-get install {' '.join(missing)}")


def install_latex() -> None:
    """The tests compile the LaTeX that the page writes."""
    if not (shutil.which("latex") or apt_install("texlive-latex-base", "--no-install-recommends")):
        sys.exit("Could not install LaTeX. Put latex on PATH.")


def main() -> None:
    bootstrap.install("test")
    arguments = [word for word in sys.argv[1:] if word != "--quick"]
    if "--quick" in sys.argv:
        checks = [*PYTHON_CHECKS, [*PYTEST, "-m", "quick", *arguments]]
    else:
        install_browsers()
        install_webkit()
        install_latex()
        checks = [*PYTHON_CHECKS, ["python", "check_javascript.py"], [*PYTEST, *arguments]]
    # The tests already fill both cores, so a library's own threads would only wait for each other.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    # With this set, as it is in many containers, each process would compile the simulator again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    failed = []
    for check in checks:
        print("$", *check, flush=True)
        if bootstrap.run(*check, cwd=bootstrap.ROOT):
            failed.append(" ".join(check))
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
