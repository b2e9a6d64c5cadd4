"""Print the packages that some Home Assistant integrations need: home_assistant_needs.py COMPONENTS NAME..."""

import json
import sys
from pathlib import Path


def requirements(components: Path, wanted: list[str]) -> set[str]:
    manifests: dict[str, dict[str, list[str]]] = {}
    while wanted:
        name = wanted.pop()
        if name not in manifests:
            manifests[name] = json.loads((components / name / "manifest.json").read_text())
            wanted += manifests[name].get("dependencies", [])
    return {package for manifest in manifests.values() for package in manifest.get("requirements", [])}


if __name__ == "__main__":
    print(*sorted(requirements(Path(sys.argv[1]), sys.argv[2:])), sep="\n")
