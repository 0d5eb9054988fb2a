"""What the browser tests share, beside their fixtures."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 360, "height": 700}
PATIENCE = 120_000  # milliseconds; tests wait for conditions, so this only counts where one fails


def violations(page):
    """What axe finds on the page as it stands, once nothing is loading."""
    page.wait_for_function("() => !document.querySelector('.spinner, [aria-busy=true]')")
    page.wait_for_function("() => document.getAnimations().length === 0")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(rule["id"], node["html"][:200], node["failureSummary"]) for rule in found for node in rule["nodes"][:3]]


def spills_sideways(page):
    return page.evaluate(
        "[document.documentElement, document.querySelector('main')].some((one) => one.scrollWidth > one.clientWidth)"
    )
