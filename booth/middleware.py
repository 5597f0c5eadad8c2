from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from booth.kiosk import COOKIE, kiosk_of


class KioskGuard(MiddlewareMixin):
    """A kiosk keeps no page in its cache, and opens nothing that would outlast a reset.

    Under --lan the admin is closed to every other device too, since it has only plain HTTP.
    """

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        assert request.resolver_match is not None
        is_download = request.resolver_match.view_name == "download-data"
        is_admin = request.path.startswith(("/admin/", "/setup/"))
        if (is_download or is_admin) and kiosk_of(request):
            return render(request, "booth/closed.html", {"is_download": is_download}, status=403)
        if is_admin and settings.ADMIN_IS_LOCAL and not _is_from_here(request):
            return render(request, "booth/closed.html", {"is_remote": True}, status=403)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if COOKIE in request.COOKIES:
            add_never_cache_headers(response)
        return response


def _is_from_here(request: HttpRequest) -> bool:
    try:
        return ip_address(request.META["REMOTE_ADDR"]).is_loopback
    except ValueError:
        return False
