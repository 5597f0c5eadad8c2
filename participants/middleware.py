from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from participants import tombstones


class Erased(MiddlewareMixin):
    """Tells whoever comes back to a deleted game why it has gone."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        game = request.resolver_match and request.resolver_match.kwargs.get("session_id")
        if isinstance(error, Http404) and game and tombstones.is_erased(game):
            return render(request, "participants/erased.html", status=404)
        return None
