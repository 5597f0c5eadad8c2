from datetime import timedelta

from django.db import models
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from games.models.session import Session, new_token

# How long a guest whose page has fallen silent keeps a place.
PRESENCE = timedelta(seconds=30)


class Lobby(models.Model):
    """A waiting session. Seats are drawn only at the start, among those who are `seated`."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="lobby")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    options = models.JSONField()
    capacity = models.PositiveSmallIntegerField()
    fill_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Lobby of {self.session}"

    def get_absolute_url(self) -> str:
        return reverse("lobby", args=[self.token])

    def present(self) -> QuerySet["Guest"]:
        return self.guests.filter(seen_at__gt=timezone.now() - PRESENCE)

    def seated(self) -> QuerySet["Guest"]:
        """Those present, and the host, who may be away in another app sending the link."""
        host = self.guests.order_by("pk").values("pk")[:1]
        return self.guests.filter(Q(pk__in=self.present().values("pk")) | Q(pk__in=host))


class Guest(models.Model):
    lobby = models.ForeignKey(Lobby, models.CASCADE, related_name="guests")
    visitor = models.CharField(max_length=64)
    agreed_to_be_watched = models.BooleanField()
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("lobby", "visitor", name="one_place_a_visitor")]

    def __str__(self) -> str:
        return f"Guest {self.pk}"
