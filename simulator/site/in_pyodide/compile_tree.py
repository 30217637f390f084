"""Replace each Python file in the trees under /job with bytecode that needs no source."""

import py_compile
from pathlib import Path

# Pyodide reads its own docstrings, and the simulator keeps its assertions.
UNOPTIMISED = ("_pyodide/", "pyodide/", "simulator/")

for tree in Path("/job").iterdir():
    for source in list(tree.rglob("*.py")):
        name = source.relative_to(tree).as_posix()
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=name,
            doraise=True,
            optimize=0 if name.startswith(UNOPTIMISED) else 2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()
