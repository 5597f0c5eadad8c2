"""Fails unless the wheel holds every tracked file that the site needs when it runs."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

build = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["hatch"]["build"]
places = {package: package for package in build["targets"]["wheel"]["packages"]}
places |= {name: f"rogue_common/bundled/{name}" for name in ("templates", "fixtures", "locale")}

tracked = subprocess.check_output(["git", "ls-files", "-z", *places], text=True).split("\0")[:-1]
wanted = {f"{places[top]}/{rest}" for top, rest in (path.split("/", 1) for path in tracked)}
held = set(zipfile.ZipFile(sys.argv[1]).namelist())

missing = sorted(wanted - held)
missing += [
    f"any {kind}"
    for kind in ("templates", "static", "fixtures")
    if not any(f"/{kind}/" in path for path in held)
]
if missing:
    sys.exit("The wheel lacks:\n" + "\n".join(missing))
print(f"The wheel holds all {len(wanted)} files.")
