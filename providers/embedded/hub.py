"""Files from the Hugging Face hub.

The hub's own downloader starts again from nothing after an interruption, which is cruel for a
file of several gigabytes. So it finds, signs and retries the requests here, and we keep the bytes.
"""

import contextlib
import logging
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub import HfFileMetadata, constants
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    OfflineModeIsEnabled,
)
from huggingface_hub.utils import (
    build_hf_headers,
    hf_raise_for_status,
    http_backoff,
    http_stream_backoff,
)

from providers.embedded.pins import PINS
from providers.embedded.progress import progress_bar
from providers.embedded.weights import sha256_of

logger = logging.getLogger(__name__)

# A download is given up after this many cuts in a row that brought nothing new.
FRUITLESS_CUTS = 6
PAUSE_SECONDS = 1.0
_ANSWER_SECONDS = max(30, constants.HF_HUB_ETAG_TIMEOUT)
_WORTH_A_BAR = 5_000_000


class DownloadFailed(Exception):
    pass


class NotOnHub(DownloadFailed):
    """The hub answered, but has no such file for us."""


def list_files(repo: str) -> list[str]:
    with _explained(repo):
        url = f"{constants.ENDPOINT}/api/models/{repo}"
        response = http_backoff("GET", url, headers=build_hf_headers(), timeout=_ANSWER_SECONDS)
        hf_raise_for_status(response)
    try:
        return [file["rfilename"] for file in response.json()["siblings"]]
    except (ValueError, KeyError, TypeError) as error:
        raise DownloadFailed(f"the hub's list of the files of {repo} cannot be read") from error


def download(
    repo: str, filename: str, folder: Path, *, progress: bool = True, patient: bool = True
) -> Path:
    """The file's place on disk: in `folder`, or in the hub's own cache if it is already there.

    Unless `patient`, a hub that fails the first request is not waited for.
    The caller holds a lock on `folder`.
    """
    target = folder / Path(filename).name
    if target.is_file():
        return target
    with _explained(f"{repo}/{filename}"):
        for revision in _revisions(repo):
            cached = huggingface_hub.try_to_load_from_cache(repo, filename, revision=revision)
            if isinstance(cached, str):
                _compare_with_pin(repo, filename, sha256_of(Path(cached)))
                return Path(cached)
        url, described = _find(repo, filename, patient)
        version = re.sub(r"\W", "", described.etag or "")
        # Named by version, so that halves of two different uploads are never joined.
        partial = folder / f"{target.name}.{version[:16]}.part"
        folder.mkdir(parents=True, exist_ok=True)
        partial.touch()
        _complete(url, partial, described.size, target.name if progress else "")
        _compare_with_pin(repo, filename, _verified(partial, described.size, version))
        return partial.replace(target)


def _revisions(repo: str) -> list[str]:
    """The pinned revision comes first, but a mirror may serve only `main`."""
    return [PINS[repo].revision, "main"] if repo in PINS else ["main"]


def _find(repo: str, filename: str, patient: bool) -> tuple[str, HfFileMetadata]:
    def at(revision: str) -> tuple[str, HfFileMetadata]:
        url = huggingface_hub.hf_hub_url(repo, filename, revision=revision)
        return url, huggingface_hub.get_hf_file_metadata(
            url, timeout=_ANSWER_SECONDS, retry_on_errors=patient
        )

    *pinned, latest = _revisions(repo)
    for revision in pinned:
        with contextlib.suppress(HfHubHTTPError):  # Mirrors differ in how they say no.
            return at(revision)
    return at(latest)


def _compare_with_pin(repo: str, filename: str, digest: str) -> None:
    if repo in PINS and PINS[repo].files.get(filename, digest) != digest:
        logger.warning(
            "%s/%s is not the file that Rogue was tested with: its SHA-256 is %s. "
            "It is used all the same, and may behave differently.",
            *(repo, filename, digest),
        )


def _complete(url: str, partial: Path, size: int | None, label: str) -> None:
    furthest, fruitless = partial.stat().st_size, 0
    if (needed := (size or 0) - furthest) > shutil.disk_usage(partial.parent).free:
        raise DownloadFailed(f"{partial.parent} needs {needed / 1e9:.1f} GB of free space")
    while size is None or partial.stat().st_size < size:
        if _append(url, partial, size, label) and size is None:
            return
        # A mirror that cannot resume sends the same bytes again, which is no progress.
        if (reached := partial.stat().st_size) > furthest:
            furthest, fruitless = reached, 0
        elif (fruitless := fruitless + 1) < FRUITLESS_CUTS:
            time.sleep(PAUSE_SECONDS)
        else:
            raise DownloadFailed("the connection to the hub keeps breaking")


def _append(url: str, partial: Path, size: int | None, label: str) -> bool:
    """Whether the response came to its end. The hub's client retries until one begins."""
    start = partial.stat().st_size
    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    patience = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with http_stream_backoff("GET", url, headers=headers, timeout=patience) as response:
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
            try:
                for chunk in response.iter_bytes():
                    bar.update(file.write(chunk))
            except httpx2.TransportError:
                return False
    return True


def _verified(partial: Path, size: int | None, version: str) -> str:
    """The file's SHA-256, which is also the version by which the hub knows a large file."""
    digest = sha256_of(partial)
    is_another = re.fullmatch(r"[0-9a-f]{64}", version) and digest != version
    if is_another or size not in (None, partial.stat().st_size):
        partial.unlink()
        raise DownloadFailed("the download was damaged on the way and has been thrown out")
    return digest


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
