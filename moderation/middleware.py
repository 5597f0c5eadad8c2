from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from games.access import Closed


class Gate(MiddlewareMixin):
    """Tells a visitor why something is not on show."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Closed):
            return None
        status = 503 if error.why == "unchecked" else 404
        return render(request, "moderation/closed.html", {"why": error.why}, status=status)
