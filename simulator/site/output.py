"""Writes a site into its folder, removing nothing but the files of an earlier build."""

from __future__ import annotations

from pathlib import Path

from simulator.site import BuildError
from simulator.site.cache import Files, write_files

RECORD = ".perceptron-lab-files"


def check_output(out: Path) -> None:
    """Refuse a place that holds anything other than an earlier build."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file: choose a folder for the site.")
    if out.exists() and not (out / RECORD).is_file() and any(out.iterdir()):
        raise BuildError(f"{out} is not empty and is not an earlier build: choose another folder.")


def write_output(out: Path, files: Files) -> None:
    """Files that someone added to an earlier build, such as a CNAME, stay."""
    check_output(out)
    record = out / RECORD
    earlier = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    # Recorded first, so that an interrupted build is still known as ours.
    write_files(out, {RECORD: "\n".join(sorted(earlier | set(files))).encode()} | dict(files))
    for name in earlier - set(files):
        stale = (out / name).resolve()
        if stale.is_relative_to(out.resolve()) and stale.is_file():
            stale.unlink()
    record.write_text("\n".join(sorted(files)), encoding="utf-8")
