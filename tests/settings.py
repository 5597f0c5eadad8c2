"""The real settings, cut off from the developer's own data, keys and .env file.

Each process, and so each of xdist's workers, has a data folder and a database of its own.
"""

import atexit
import contextlib
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="rogue-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)

for _name in list(os.environ):
    if _name.startswith(
        ("OPENAI_", "ANTHROPIC_", "GEMINI_", "ROGUE_", "DATABASE_URL", "REDIS_URL")
    ):
        del os.environ[_name]
os.environ.update(
    ROGUE_DATA_DIR=_data_dir,
    ROGUE_VOICE="off",
    ROGUE_RATE_LIMITS="off",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
)

with contextlib.chdir(_data_dir):
    from rogue_site.settings import *  # noqa: F403
    from rogue_site.settings import DATABASES

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads and servers under test share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_rogue_{os.getpid()}"}
    # Most tests are one long transaction. Processes that they start have the real limits.
    DATABASES["default"]["TIMEOUTS"] = {}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
