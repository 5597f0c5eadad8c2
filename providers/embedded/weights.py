"""What a model's file is known by."""

import hashlib
from pathlib import Path


def weights_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
