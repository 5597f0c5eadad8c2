"""Where a report's numbers lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse

from analysis.reports.figures import Where

LOCAL_SITE = "http://localhost:8000"
_LOCAL_HOSTS = {"localhost", "127.0.0.1", "[::1]", "*"}


@dataclass(frozen=True)
class Links:
    site: str
    study: str
    pilot: bool = False
    # Another than the study's own.
    judge: str = ""

    def turns(self, measure: str, where: Where) -> str:
        query = {"pilot": "1"} if self.pilot else {}
        query |= {"judge": self.judge} if self.judge else {}
        query |= {f"by.{key}": value for key, value in where.items()}
        return f"{self.site}{_turns_path(self.study, measure)}?{urlencode(query)}"

    def turn(self, session: object, position: int | None = None) -> str:
        page = self.site + reverse("admin:games_session_change", args=[session])
        return page if position is None else f"{page}#turn-{position}"


def among(link: str, conditions: Sequence[str]) -> str:
    """The same turns, in these conditions only."""
    return link and f"{link}&{urlencode({'in': conditions}, doseq=True)}"


@lru_cache(maxsize=256)
def _turns_path(study: str, measure: str) -> str:
    return reverse("study-turns", args=[study, measure])


def site_address() -> str:
    """For a report written by the command, which has no request to take a host from."""
    if settings.ROGUE_SITE_URL:
        return settings.ROGUE_SITE_URL
    hosts = [host.lstrip(".") for host in settings.ALLOWED_HOSTS if host not in _LOCAL_HOSTS]
    return f"https://{hosts[0]}" if hosts else LOCAL_SITE
