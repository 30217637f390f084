"""axe-core, the accessibility checker, fetched once through npm."""

from simulator.site.components import npm_package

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
        page.add_script_tag(path=npm_package(AXE, AXE_INTEGRITY) / "axe.min.js")
    return page.evaluate(_RUN, within)
