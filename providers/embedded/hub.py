"""Files from the Hugging Face hub.

The hub's own downloader starts again from nothing after an interruption, which is cruel for a
file of several gigabytes. So it finds and signs the requests here, and we keep the bytes.
"""

import contextlib
import hashlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, get_session, hf_raise_for_status

from providers.embedded.progress import progress_bar

ATTEMPTS = 4
_WORTH_A_BAR = 5_000_000


class DownloadFailed(Exception):
    pass


class NotOnHub(DownloadFailed):
    """The hub answered, but has no such file for us."""


def list_files(repo: str) -> list[str]:
    with _explained(repo):
        described = huggingface_hub.HfApi().model_info(repo, timeout=30)
    return [file.rfilename for file in described.siblings or []]


def download(repo: str, filename: str, folder: Path, *, progress: bool = True) -> Path:
    """The file's place on disk: in `folder`, or in the hub's own cache if it is already there.

    The caller holds a lock on `folder`.
    """
    target = folder / Path(filename).name
    if target.is_file():
        return target
    with _explained(f"{repo}/{filename}"):
        cached = huggingface_hub.try_to_load_from_cache(repo, filename)
        if isinstance(cached, str):
            return Path(cached)
        url = huggingface_hub.hf_hub_url(repo, filename)
        described = huggingface_hub.get_hf_file_metadata(url, timeout=30)
        version = re.sub(r"\W", "", described.etag or "")
        # Named by version, so that halves of two different uploads are never joined.
        partial = folder / f"{target.name}.{version[:16]}.part"
        folder.mkdir(parents=True, exist_ok=True)
        partial.touch()
        _complete(url, partial, described.size, target.name if progress else "")
        _verify(partial, described.size, version)
        return partial.replace(target)


def _complete(url: str, partial: Path, size: int | None, label: str) -> None:
    needed = (size or 0) - partial.stat().st_size
    if needed > shutil.disk_usage(partial.parent).free:
        raise DownloadFailed(f"{partial.parent} needs {needed / 1e9:.1f} GB of free space")
    for attempt in range(1, ATTEMPTS + 1):
        if size and partial.stat().st_size >= size:
            return
        try:
            _append(url, partial, size, label)
            return
        except httpx2.TransportError:
            if attempt == ATTEMPTS:
                raise


def _append(url: str, partial: Path, size: int | None, label: str) -> None:
    start = partial.stat().st_size
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    patience = huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    with get_session().stream("GET", url, headers=headers, timeout=patience) as response:
        hf_raise_for_status(response)
        resumed = response.status_code == 206
        bar = progress_bar(
            desc=f"Downloading {label}",
            total=size,
            initial=start if resumed else 0,
            unit="B",
            unit_scale=True,
            disable=not label or (size or 0) < _WORTH_A_BAR,
        )
        with bar, partial.open("ab" if resumed else "wb") as file:
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))


def _verify(partial: Path, size: int | None, version: str) -> None:
    intact = size in (None, partial.stat().st_size)
    if intact and re.fullmatch(r"[0-9a-f]{64}", version):  # Large files go by their SHA-256.
        with partial.open("rb") as file:
            intact = hashlib.file_digest(file, "sha256").hexdigest() == version
    if not intact:
        partial.unlink()
        raise DownloadFailed("the download was damaged on the way and has been thrown out")


@contextlib.contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise NotOnHub(f"{what} is not a name on the hub") from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise NotOnHub(
                f"the hub does not offer {what} (HTTP {status}; a gated model needs HF_TOKEN)"
            ) from error
        raise DownloadFailed(f"the hub answered HTTP {status} for {what}") from error
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        raise DownloadFailed(f"the hub cannot be reached ({error})") from error
    except OSError as error:
        raise DownloadFailed(str(error)) from error
