"""axe-core, the accessibility checker, fetched once through npm."""

import tarfile

from simulator.site.archives import integrity
from simulator.site.cache import cached, fingerprint
from simulator.site.components import run_tool

AXE = "axe-core@4.14.1"
AXE_INTEGRITY = (
    "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPj"
    "CKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ=="
)
_RUN = """async (within) => {
    const { violations } = await axe.run(within, { resultTypes: ["violations"], iframes: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((n) => `${id} at ${n.target}: ${n.failureSummary}`));
}"""


def violations(page, within="html"):
    """The serious and critical ones, a line each."""
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=_script())
    return page.evaluate(_RUN, within)


def _script():
    def fetch(folder):
        run_tool("download axe-core", "npm", "pack", AXE, cwd=folder)
        [archive] = folder.glob("*.tgz")
        assert integrity(archive.read_bytes(), "sha512") == AXE_INTEGRITY
        with tarfile.open(archive) as reader:
            (folder / "axe.js").write_bytes(reader.extractfile("package/axe.min.js").read())

    return cached(f"axe-{fingerprint(AXE_INTEGRITY.encode())}", fetch) / "axe.js"
