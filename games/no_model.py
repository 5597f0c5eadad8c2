import logging

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from providers.selection import NoModel

logger = logging.getLogger(__name__)


class NoModelPage(MiddlewareMixin):
    """Tells players that the site has no model, and its staff what to set."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, NoModel):
            return None
        logger.error("No game can start. %s", error)
        advice = str(error) if request.user.is_staff else ""
        return render(request, "no_model.html", {"advice": advice}, status=503)
