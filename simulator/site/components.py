"""Fetches the pinned components: Pyodide through npm, and the browser's wheels through pip."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from simulator.site import BuildError
from simulator.site.archives import integrity
from simulator.site.cache import cached, fingerprint, read_files, write_files

HERE = Path(__file__).parent
WHEELS_LOCK = HERE / "browser.lock"
PYODIDE = "pyodide@314.0.8"
PYODIDE_INTEGRITY = (
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41d"
    "VMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
WHEEL_TAGS = (
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=manylinux2014_x86_64",
)
BOKEH_JS = "bokeh/server/static/js/bokeh.min.js"

# Tests, type stubs, other platforms' binaries, scripts and pictures for features not used, and
# optional speed-ups that cost more to download and link than they save.
_LEFT_OUT = re.compile(
    r"/tests/|\.data/|linux-gnu\.so$|\.(pyi|ts|map|a|h)$|^bokeh/server/static/|/labextension/static/"
    r"|^panel/dist/(?!css/|assets/)|^charset_normalizer/.*\.so$"
)


def run_tool(task: str, program: str, *arguments: str | Path, cwd: Path | None = None) -> None:
    """Run a program, or raise a BuildError that names the task and ends with its output."""
    found = shutil.which(program)
    if found is None:
        raise BuildError(f"Cannot {task}: {program} was not found. Install Node.js 20 or newer.")
    done = subprocess.run([found, *arguments], cwd=cwd, capture_output=True, check=False)
    if done.returncode:
        output = (done.stdout + done.stderr).decode(errors="replace").strip()
        raise BuildError(f"Cannot {task}:\n{output[-3000:]}")


def npm_package(package: str, pinned_hash: str) -> Path:
    """A folder with the files of `name@version`, side by side, checked against their hash."""
    name = package.partition("@")[0]

    def fetch(folder: Path) -> None:
        print(f"Downloading {package}", file=sys.stderr)
        run_tool(f"download {name.capitalize()}", "npm", "pack", package, cwd=folder)
        [archive] = folder.glob("*.tgz")
        if integrity(archive.read_bytes(), "sha512") != pinned_hash:
            raise BuildError(f"The download of {package} does not have the pinned hash.")
        with tarfile.open(archive) as reader:
            for member in reader:
                if content := reader.extractfile(member):
                    (folder / Path(member.name).name).write_bytes(content.read())
        archive.unlink()

    return cached(f"{name}-{fingerprint(pinned_hash.encode())}", fetch)


def runtime() -> Path:
    """The folder of Pyodide's files."""
    return npm_package(PYODIDE, PYODIDE_INTEGRITY)


def sources() -> Path:
    """A folder with the source of the `stdlib` and of the wheels' `packages`, and BokehJS."""

    def fetch(folder: Path) -> None:
        print("Downloading NumPy, Panel and Bokeh for the browser", file=sys.stderr)
        with tempfile.TemporaryDirectory() as wheels:
            options = ("--no-deps", "--only-binary=:all:", "--require-hashes", *WHEEL_TAGS)
            download = ("-m", "pip", "download", *options, "-r", WHEELS_LOCK, "-d", wheels)
            run_tool("download the browser's wheels", sys.executable, *download)
            for wheel in Path(wheels).glob("*.whl"):
                with zipfile.ZipFile(wheel) as reader:
                    names = reader.namelist()
                    wanted = [name for name in names if not _LEFT_OUT.search(name)]
                    reader.extractall(folder / "packages", wanted)
                    if BOKEH_JS in names:
                        write_files(folder, {"bokeh.min.js": reader.read(BOKEH_JS)})
        with zipfile.ZipFile(runtime() / "python_stdlib.zip") as reader:
            reader.extractall(folder / "stdlib")

    recipe = fingerprint(WHEELS_LOCK.read_bytes(), Path(__file__).read_bytes())
    return cached(f"sources-{recipe}", fetch)


def licences() -> dict[str, bytes]:
    """Each component's licence texts, by the path that the site gives them."""
    texts = read_files(HERE / "licences")
    packages = sources() / "packages"
    for path in sorted(packages.glob("*.dist-info/**/*")):
        name = path.relative_to(packages).as_posix()
        if path.is_file() and re.search(r"licen[cs]e", name.lower()):
            texts[re.sub(r"\.dist-info(/licenses)?", "", name)] = path.read_bytes()
    return {f"licences/{name}": text for name, text in texts.items()}
