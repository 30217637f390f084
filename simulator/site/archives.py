"""The forms in which files travel to the browser. The same files always give the same bytes."""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import json
import posixpath
import zipfile
from collections import defaultdict

from simulator.site.cache import Files, cached, fingerprint


def pack(files: Files) -> bytes:
    """An index of folders, names and sizes, then the contents; web/host/worker.js reads it."""
    folders: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for path, content in sorted(files.items()):
        folder, name = posixpath.split(path)
        folders[folder][name] = content
    index = [
        (folder, [(name, len(content)) for name, content in members.items()])
        for folder, members in folders.items()
    ]
    header = json.dumps(index).encode()
    contents = (content for members in folders.values() for content in members.values())
    return b"".join([len(header).to_bytes(4, "little"), header, *contents])


def stored_zip(files: Files) -> bytes:
    """A zip for Python to import from. Gzipping it whole is smaller than deflating each member."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path, content in sorted(files.items()):
            writer.writestr(zipfile.ZipInfo(path), content)
    return archive.getvalue()


def gzipped(content: bytes) -> bytes:
    folder = cached(
        f"gzip-{fingerprint(content)}",
        lambda draft: (draft / "file").write_bytes(gzip.compress(content, mtime=0)),
    )
    return (folder / "file").read_bytes()


def integrity(content: bytes, algorithm: str = "sha256") -> str:
    """The hash as npm and browsers write it."""
    return f"{algorithm}-{base64.b64encode(hashlib.new(algorithm, content).digest()).decode()}"
