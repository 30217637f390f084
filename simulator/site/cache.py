"""Downloads and compiled files, kept between builds in the user's cache folder."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from platformdirs import user_cache_path

Files = Mapping[str, bytes]
"""File contents by relative path, with forward slashes."""


def fingerprint(*parts: bytes | Files) -> str:
    """A short name that changes whenever any of the contents or paths do."""
    digest = hashlib.sha256()
    for part in parts:
        for path, content in sorted(({"": part} if isinstance(part, bytes) else part).items()):
            digest.update(f"{path}\0{len(content)}\0".encode())
            digest.update(content)
    return digest.hexdigest()[:16]


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder called `name`, which `fill` writes the first time.

    A folder appears whole or not at all, so builds can run side by side or be interrupted.
    """
    root = Path(os.environ.get("PERCEPTRON_LAB_CACHE") or user_cache_path("perceptron-lab"))
    folder = root.resolve() / name
    if folder.is_dir():
        return folder
    root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=folder.parent) as scratch:
        draft = Path(scratch, name)
        draft.mkdir()
        fill(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another build finished first.
                raise
    return folder


def read_files(folder: Path) -> dict[str, bytes]:
    """Every file under a folder, less what Python and editors leave behind."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part == "__pycache__" or part.startswith(".") for part in path.parts)
    }


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
