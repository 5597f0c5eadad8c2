"""An upload is imported once its preview is confirmed, and only if it would still do the same."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.core import signing
from django.db import transaction
from django.http import HttpRequest

from rogue_common import locks
from scenarios.digests import digest_of
from scenarios.files.text import BadFile

OUTDATED = "Something was changed after your preview. Check this new one."

C = TypeVar("C")


def try_import(
    run: Callable[[], Sequence[C]], describe: Callable[[C], object], shown: str | None
) -> tuple[Sequence[C], str]:
    """The changes and their digest. They are rolled back unless that digest is the one `shown`."""
    with locks.one_at_a_time(), transaction.atomic():
        changes = run()
        digest = digest_of([repr(describe(change)) for change in changes])
        transaction.set_rollback(digest != shown)
    return changes, digest


def signed(request: HttpRequest, upload: object, digest: str) -> str:
    """The value of the preview's `previewed` field, which only the same page accepts."""
    return signing.dumps([upload, digest], salt=request.path, compress=True)


def read(request: HttpRequest) -> tuple[Any, str]:
    """The upload and the digest that were signed."""
    try:
        return signing.loads(request.POST["previewed"], salt=request.path)
    except signing.BadSignature as error:
        raise BadFile("The preview", "it is no longer valid. Choose the files again.") from error
