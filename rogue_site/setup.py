"""The one-time link that creates the first admin, so that there is no default password."""

import hashlib
import secrets

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from rogue_site.models import AdminLink


class FirstAdminForm(UserCreationForm):
    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.widget.attrs["class"] = "field"
        self.fields["username"].help_text = self.fields["password2"].help_text = ""


def new_link() -> str | None:
    """The path of a fresh link, which replaces any earlier one; None once there is an admin."""
    if has_admin():
        AdminLink.objects.all().delete()
        return None
    token = secrets.token_urlsafe(24)
    AdminLink.objects.update_or_create(pk=1, defaults={"token_hash": _hashed(token)})
    # In the query, because Django logs the path of a request that goes wrong.
    return f"{reverse('first-admin')}?token={token}"


@never_cache
@sensitive_post_parameters()
def first_admin(request: HttpRequest) -> HttpResponse:
    link = AdminLink.objects.filter(token_hash=_hashed(request.GET.get("token", "")))
    if link.exists() and not has_admin():
        form = FirstAdminForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "setup/first_admin.html", {"form": form})
        if admin := _redeem(link, form.save(commit=False)):
            login(request, admin, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("admin:index")
    return render(request, "setup/dead_link.html", status=404)


@transaction.atomic
def _redeem(link: QuerySet[AdminLink], user: User) -> User | None:
    # Of several requests at once, only one can delete the row.
    deleted, _ = link.delete()
    if not deleted or has_admin():
        return None
    user.is_staff = user.is_superuser = True
    user.save()
    return user


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


urlpatterns = [path("setup/", first_admin, name="first-admin")]
