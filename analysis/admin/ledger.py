"""The ledger, narrowed to what its reader may know: a prompt holds a game's secrets and talk."""

from django.contrib import admin
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, UUIDField, Value, When
from django.db.models.functions import Cast, Length, Replace, Right
from django.db.models.lookups import Exact
from django.http import HttpRequest

from analysis.admin.access import being_labelled, readable
from providers.admin.ledger import ModelCallAdmin
from providers.models import ModelCall

_OWNERS, _UUID_LENGTH = ("session:", "judge:"), 36
# The game that a call was made for, or null. SQLite keeps a UUID without its hyphens.
_GAME = Case(
    *(
        When(
            Q(Exact(Length("owner"), len(owner) + _UUID_LENGTH), owner__startswith=owner),
            then=Cast(Replace(Right("owner", _UUID_LENGTH), Value("-")), UUIDField()),
        )
        for owner in _OWNERS
    )
)


@admin.register(ModelCall)
class ReadableCallAdmin(ModelCallAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[ModelCall]:
        calls, games = super().get_queryset(request), readable(request.user)
        labelling = being_labelled(request.user).values_list("pk", flat=True)
        calls = calls.exclude(owner__in=[f"judge:{pk}" for pk in labelling])
        if not request.user.has_perm("games.unseal_session"):
            games = games.unsealed()
        elif request.user.has_perms(["games.view_session", "games.view_unconsented"]):
            return calls
        return calls.alias(game=_GAME).filter(Exists(games.filter(pk=OuterRef("game"))))
