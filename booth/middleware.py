from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from booth.kiosk import COOKIE, kiosk_of


class KioskGuard(MiddlewareMixin):
    """A kiosk keeps no page in its cache, and opens nothing that would outlast a reset."""

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        assert request.resolver_match is not None
        is_download = request.resolver_match.view_name == "download-data"
        if (is_download or request.path.startswith("/admin/")) and kiosk_of(request):
            return render(request, "booth/closed.html", {"is_download": is_download}, status=403)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if COOKIE in request.COOKIES:
            add_never_cache_headers(response)
        return response
