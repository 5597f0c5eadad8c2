from dataclasses import dataclass
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest

from providers.transport import LOOPBACK


@dataclass(frozen=True)
class Invitation:
    address: str
    qr_code: str


def invitation(request: HttpRequest) -> Invitation | None:
    """How a phone reaches this site, unless only this machine can."""
    url = settings.ROGUE_SITE_URL or f"{request.scheme}://{request.get_host()}"
    if urlsplit(url).hostname in LOOPBACK:
        return None
    code = segno.make_qr(f"{url}/").svg_inline(border=3, omitsize=True, light="#fff")
    return Invitation(urlsplit(url).netloc, code)
