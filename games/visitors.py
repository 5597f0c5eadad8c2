import secrets

from django.http import HttpRequest

from games.signals import naming_visitor

VISITOR = "visitor"


def visitor_of(request: HttpRequest) -> str:
    """A random name for this browser, kept in its session. Nobody needs an account to play."""
    if VISITOR not in request.session:
        names = (name for _, name in naming_visitor.send(None, request=request) if name)
        request.session[VISITOR] = next(names, secrets.token_hex(16))
    return request.session[VISITOR]
