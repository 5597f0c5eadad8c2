from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import Permission, User
from django.db.models import F
from django.test import Client

PASSWORD = "seven green herons"


def sign_in(name, password=PASSWORD, address="192.0.2.1"):
    form = {"username": name, "password": password}
    return Client(REMOTE_ADDR=address).post("/admin/login/", form)


@pytest.fixture
def locked_out(db):
    for name in ("ana", "ben"):
        User.objects.create_user(name, password=PASSWORD, is_staff=True)
    statuses = [sign_in("ana", "a wrong guess").status_code for _ in range(5)]
    assert statuses == [200, 200, 200, 200, 429]


def test_wrong_passwords_shut_out_one_name_at_one_address(locked_out):
    refused = sign_in("ana")
    assert refused.status_code == 429
    assert "Too many wrong passwords" in refused.text
    assert sign_in("ben").status_code == 302
    assert sign_in("ana", address="192.0.2.2").status_code == 302


def test_a_lockout_ends_by_itself_however_often_someone_knocks(locked_out):
    for minutes, status in [(10, 429), (6, 302)]:
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))
        assert sign_in("ana").status_code == status


def test_an_admin_lifts_a_lockout_and_never_sees_the_guesses(locked_out, admin_client):
    attempt = AccessAttempt.objects.get()
    assert "guess" not in str(vars(attempt))
    assert "192.0.2.1" in admin_client.get("/admin/axes/accessattempt/").text
    admin_client.post(f"/admin/axes/accessattempt/{attempt.pk}/delete/", {"post": "yes"})
    assert sign_in("ana").status_code == 302


def test_staff_cannot_promote_themselves_or_take_over_a_superuser(client, admin_user):
    ben = User.objects.create_user("ben", is_staff=True)
    ben.user_permissions.set(Permission.objects.filter(content_type__app_label="auth"))
    client.force_login(ben)
    assert client.get("/admin/auth/user/").status_code == 200
    for page in (f"user/{ben.pk}/change", f"user/{admin_user.pk}/password", "group/add"):
        assert client.post(f"/admin/auth/{page}/", {"is_superuser": "on"}).status_code == 403
