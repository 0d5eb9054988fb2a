"""The hatch build hook that puts the web app's bundle into wheels and sdists, and into an editable checkout."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

bundle = runpy.run_path(str(Path(__file__).with_name("bundle.py")))


class BundleHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if self._came_with_bundle() or bundle["has_usable_node"]() else [bundle["FALLBACK"]]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not self._came_with_bundle():
            bundle["run"]("build")
        build_data["artifacts"].append("/ibid/serve/bundle")

    def _came_with_bundle(self) -> bool:
        """An sdist did, so that installing it needs neither Node nor npm's registry."""
        return Path(self.root, "PKG-INFO").exists() and (bundle["BUNDLE"] / "index.html").exists()
