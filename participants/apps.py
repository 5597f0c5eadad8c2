from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ParticipantsConfig(AppConfig):
    name = "participants"

    def ready(self) -> None:
        from games.signals import session_starting
        from participants.consent import mark_game
        from participants.shipped import load_first_forms

        session_starting.connect(mark_game)
        post_migrate.connect(load_first_forms, sender=self)
