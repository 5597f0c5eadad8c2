"""script/run's set-up, on a tiny project whose packages are wheels made here."""

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

BACKEND = """
import shutil

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    shutil.copy("wheels/project-1-py3-none-any.whl", wheel_directory)
    return "project-1-py3-none-any.whl"
"""


def make_wheel(root, name, version=1):
    """Make the wheel and return its line of a lock file."""
    path = root / "wheels" / f"{name}-{version}-py3-none-any.whl"
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}.py", f"VERSION = {version}")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
        )
        wheel.writestr(f"{info}/RECORD", "")
    return f"{name}=={version} --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "my games"
    shutil.copytree(Path(__file__).parents[2] / "script", root / "script")
    (root / "wheels").mkdir()
    (root / "requirements").mkdir()
    make_wheel(root, "project")
    (root / "requirements/run.txt").write_text(make_wheel(root, "engine"))
    (root / "requirements/voice.txt").write_text(f"speaker==1 --hash=sha256:{'0' * 64}\n")
    (root / "backend.py").write_text(BACKEND)
    (root / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (root / "manage.py").write_text("import engine, sys; print(engine.VERSION, sys.argv[1:])")
    return root


def run(root, *options, python=sys.executable):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    env.update(PYTHON=python, PIP_CONFIG_FILE=os.devnull, PIP_NO_INDEX="1", PIP_FIND_LINKS="wheels")
    return subprocess.run(
        ["sh", root / "script/run", *options],
        cwd=root.parent,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_set_up_mends_a_half_made_environment_and_then_follows_the_lock(project):
    (project / ".venv/bin").mkdir(parents=True)
    first = run(project, "--host", "a b").stdout
    assert "Piper could not be installed" in first
    assert first.endswith("1 ['up', '--host', 'a b']\n")

    (project / "requirements/voice.txt").write_text(make_wheel(project, "speaker"))
    (project / "requirements/run.txt").write_text(make_wheel(project, "engine", version=2))
    second = run(project).stdout
    assert "Piper could not" not in second
    assert second.endswith("2 ['up']\n")

    assert run(project).stdout == "2 ['up']\n"

    make_wheel(project, "engine", version=3)
    (project / "requirements/run.txt").write_text(f"engine==3 --hash=sha256:{'0' * 64}\n")
    tampered = run(project)
    assert tampered.returncode == 1
    assert "DO NOT MATCH THE HASHES" in tampered.stdout


def test_a_set_up_in_progress_is_left_alone(project):
    (project / ".venv").mkdir()
    (project / ".venv/busy").write_text(str(os.getpid()))
    assert f"process {os.getpid()} is setting up" in run(project).stdout
    assert (project / ".venv/busy").exists()


def test_an_unusable_python_is_named(project):
    result = run(project, python="false")
    assert result.returncode == 1
    assert "not Python 3.11 or later" in result.stdout
