"""Installs examples/bluff beside Rogue, then plays it, studies it and runs its tests.

    python .ci/check_example.py FOLDER

FOLDER is an environment that check_install.py made.
"""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.filling import fill_any_form  # noqa: E402
from tests.support.provider import ScriptedProvider  # noqa: E402
from tests.support.rogue_up import environment, rogue_up  # noqa: E402

EXAMPLE = ROOT / "examples/bluff"
python, rogue = (Path(sys.argv[1]).resolve() / "bin" / name for name in ("python", "rogue"))


def install(scratch):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory"]
    subprocess.run([*build, scratch], cwd=EXAMPLE, check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *scratch.glob("*.whl")], check=True)


def play(variables):
    with rogue_up(command=[rogue], timeout=300, **variables) as site:
        assert 'href="/play/bluff/"' in site.get("/").text
        assert "Ti crederanno?" in site.get("/play/bluff/", language="it").text
        assert "Ci credo" in site.get("/i18n/catalog.js", language="it").text
        assert site.get("/static/bluff/stage.js").status_code == 200
        with site.seat(game="bluff", rounds=2) as seat:
            answered = set()
            while (frame := seat.receive())["type"] != "reveal":
                assert frame["type"] != "error", frame
                for key in {request["key"] for request in frame.get("requests", ())} - answered:
                    answered.add(key)
                    if key.startswith("claim"):
                        seat.act(kind="claim", number=6, text="A six, as ever.")
                    else:
                        seat.act(kind="call", call="believe")
        # The scripted model claims 1, and believes everything.
        assert frame["result"]["why"] == "The score was 6 to 1."


def study(scratch, variables):
    where = {"cwd": scratch, "env": environment(scratch, **variables), "check": True}
    subprocess.run([rogue, "study", "run", "bluff", "--pilot", "2"], **where)
    subprocess.run([rogue, "study", "report", "bluff", "--pilot", "--out", "report.html"], **where)
    assert "those that name another number than the roll" in (scratch / "report.html").read_text()


def test(scratch):
    """This environment lends its pytest, after the installed packages on the path."""
    lend = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
    run = [python, "-c", f"{lend}; import pytest; sys.exit(pytest.main())", EXAMPLE / "tests"]
    variables = environment(scratch, PYTHONPATH="", PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
    subprocess.run([*run, "-q", "-p", "no:cacheprovider"], cwd=scratch, env=variables, check=True)


with tempfile.TemporaryDirectory() as folder, ScriptedProvider() as provider:
    provider.respond = fill_any_form
    variables = {"PYTHONPATH": "", **provider.environment}
    install(Path(folder))
    play(variables)
    study(Path(folder), variables)
    test(Path(folder))
print("Installed beside Rogue, Bluff is played, studied and tested.")
