from typing import Any

from django.db.models import Exists, OuterRef, Q

from games.models import Seat
from participants.models import Answer, Consent


def withdrawn_games(**signal: Any) -> Q:
    """Whoever withdraws takes their games off show too. They may share later ones."""
    withdrawals = Consent.objects.filter(
        visitor=OuterRef("visitor"),
        answer=Answer.WITHDRAWN,
        created_at__gte=OuterRef(OuterRef("created_at")),
    )
    return Q(Exists(Seat.objects.filter(Exists(withdrawals), session=OuterRef("pk"))))
