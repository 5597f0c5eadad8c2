from django.db import models

from games.models.seat import Seat
from games.models.session import Session


class Task(models.Model):
    """An open request, and when some process must next look at it.

    For a person, `due_at` is the deadline. For a model, it is the end of the lease that the
    process making the call keeps renewing, so the task comes due again only if that process dies.
    After a stall, it is when the model is next asked. For a held move, it is when that lands.
    """

    session = models.ForeignKey(Session, models.CASCADE, related_name="tasks", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="tasks")
    key = models.CharField(max_length=200)
    opened_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # How often its model's call has failed and left it open, and its unusable replies so far.
    stalls = models.PositiveSmallIntegerField(default=0)
    reasks = models.PositiveIntegerField(default=0)
    # A masked move that is made and has yet to land.
    held = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("session", "key", name="one_task_a_request")]

    def __str__(self) -> str:
        return self.key
