from django.db import models

from providers.models.catalogue import Endpoint


class Pace(models.Model):
    """What the processes that share an endpoint's limits agree on. Times are the database's."""

    endpoint = models.OneToOneField(Endpoint, models.CASCADE, primary_key=True, related_name="+")
    next_start = models.DateTimeField(null=True)
    # The call that is first in line across all processes, for as long as it keeps asking.
    first_since = models.DateTimeField(null=True)
    first_line = models.CharField(max_length=16, blank=True)
    first_asked_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Pace of endpoint {self.pk}"
