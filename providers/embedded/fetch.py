"""Gets a model from the hub: as a GGUF if the repository has one, else by converting it."""

import contextlib
import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from providers.embedded import hub
from providers.embedded.convert import Checkpoint, NotConvertible, convert
from providers.embedded.errors import EmbeddedUnavailable
from providers.embedded.names import HOW_TO_NAME
from providers.embedded.weights import parts

_USUAL_QUANT = "Q4_K_M"
# A published GGUF of a checkpoint is a third of the download, and needs no converting.
_READY_MADE = {"HuggingFaceTB/SmolLM3-3B": ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf")}


def fetch(repo: str, file: str | None, quant: str | None, work: Path, result: Path) -> None:
    """Leave the model's GGUF files in `result`. Downloads wait in `work` for the next attempt."""
    try:
        if file or quant or repo.lower().endswith("gguf"):
            _take(repo, file or _file_for(repo, quant or _USUAL_QUANT), work, result)
        elif not _take_ready_made(repo, work, result):
            _convert(repo, work, result)
    except hub.NotOnHub as error:
        raise EmbeddedUnavailable(f"The model cannot be fetched: {error}. {HOW_TO_NAME}") from error
    except hub.DownloadFailed as error:
        raise EmbeddedUnavailable(
            f"{repo} is not on this machine yet, and {error}. Do one of these:\n"
            "  - get online and start again: the download carries on where it stopped\n"
            "  - copy a .gguf chat model here and set ROGUE_MODEL to its path\n"
            "  - use another server: set OPENAI_BASE_URL and ROGUE_MODEL"
        ) from error


def _take(repo: str, file: str, work: Path, result: Path) -> None:
    for name, path in [(Path(part).name, hub.download(repo, part, work)) for part in parts(file)]:
        if path.parent == work:
            path.replace(result / name)
        else:
            shutil.copyfile(path, result / name)


def _take_ready_made(repo: str, work: Path, result: Path) -> bool:
    """False if there is none, or the hub refuses it. An outage raises, since it will pass."""
    if repo not in _READY_MADE:
        return False
    source, file = _READY_MADE[repo]
    try:
        _take(source, file, work, result)
    except hub.NotOnHub:
        print(
            f"The hub does not offer {source}/{file}, so the original weights are converted. "
            "They are a larger download.",
            file=sys.stderr,
        )
        return False
    return True


def _file_for(repo: str, quant: str) -> str:
    # An "mmproj" file is a vision adapter that sits beside the model.
    files = [f for f in hub.list_files(repo) if f.endswith(".gguf") and "mmproj" not in f.lower()]
    wanted = re.compile(rf"(^|[-_./]){re.escape(quant)}(-\d+-of-\d+)?\.gguf$", re.IGNORECASE)
    matching = [file for file in files if wanted.search(file)]
    if not matching:
        raise hub.NotOnHub(f"{repo} has no {quant} file; it has {', '.join(files) or 'no GGUF'}")
    return min(matching, key=len)


def _convert(repo: str, work: Path, result: Path) -> None:
    def read(filename: str) -> dict[str, Any]:
        return json.loads(hub.download(repo, filename, work).read_bytes())

    try:
        config, options = read("config.json"), read("tokenizer_config.json")
        if "chat_template" not in options:
            with contextlib.suppress(hub.NotOnHub):
                template = hub.download(repo, "chat_template.jinja", work)
                options["chat_template"] = template.read_text("utf-8")
        checkpoint = Checkpoint(config, read("tokenizer.json"), options)
        checkpoint.check()
        try:
            weights = [hub.download(repo, "model.safetensors", work)]
        except hub.NotOnHub:
            shards = sorted(set(read("model.safetensors.index.json")["weight_map"].values()))
            weights = [hub.download(repo, shard, work) for shard in shards]
        # A copy of the file is known by its name, which chooses its template and its briefing.
        convert(checkpoint, weights, result / f"{repo.partition('/')[2]}.gguf")
    except (NotConvertible, KeyError, IndexError, ValueError) as error:
        reason = error if isinstance(error, NotConvertible) else f"its files are odd ({error!r})"
        raise EmbeddedUnavailable(
            f"{repo} cannot be converted: {reason}. "
            "Name a GGUF build of it instead, such as owner/repo-GGUF:Q4_K_M."
        ) from error
