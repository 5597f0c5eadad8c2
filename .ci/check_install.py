"""Installs Rogue outside the checkout, as a user would, and plays a game on `rogue up`.

    python .ci/check_install.py FOLDER SOURCE

SOURCE is anything that pip installs. A FOLDER that was used before keeps its dependencies.
"""

import re
import subprocess
import sys
import venv
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support.provider import ScriptedProvider
from tests.support.rogue_up import rogue_up

folder, source = Path(sys.argv[1]).resolve(), sys.argv[2]
venv.create(folder, with_pip=True)
pip = [folder / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]

# Constraints only: a dependency that the project fails to declare stays uninstalled.
pins = re.findall(r"^\w[^\\\n]+", Path("requirements/run.txt").read_text(), re.MULTILINE)
(folder / "pins.txt").write_text("\n".join(pins))
subprocess.run([*pip, "uninstall", "--yes", "rogue"], check=True, capture_output=True)
subprocess.run(
    [*pip, "install", "--no-compile", "--constraint", folder / "pins.txt", source], check=True
)

with (
    ScriptedProvider() as provider,
    rogue_up(
        command=[folder / "bin/rogue"], timeout=300, PYTHONPATH="", **provider.environment
    ) as site,
):
    for path in ("/healthz", "/", "/static/css/base.css", "/admin/login/", "/i18n/catalog.js"):
        assert site.get(path).status_code == 200, f"{path} fails:\n{site.output}"
    with site.seat() as seat:
        for agent in "AB":
            provider.script(f"{agent} was at home.")
            seat.act(kind="ask", to=agent, text="Where were you?")
            assert seat.until(type="turn", kind="answer")[-1]["text"] == f"{agent} was at home."
        seat.act(kind="verdict", accused="B", confidence=70)
        assert seat.until(type="reveal")[-1]["rogue"] in {"A", "B"}
    assert site.stop() == 0, site.output
print(f"Installed from {source}, Rogue plays a game.")
