from django.db import models
from django.utils import timezone

from analysis.studies.models import Enrolment, Stage
from games.models import Session


class QuestionnaireAnswer(models.Model):
    """It goes with its person, and with their game."""

    # An imported answer has none.
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True, related_name="answers")
    # Both are filled in when its person is seated.
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    seat = models.CharField(max_length=60, blank=True)
    stage = models.CharField(max_length=10, choices=Stage)
    question = models.CharField(max_length=60)
    wording = models.TextField(help_text="As it was asked: an amendment may change the plan's.")
    answer = models.TextField(blank=True)
    passed = models.BooleanField(null=True, help_text="Only for an attention check.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.question}, {self.stage}"
