from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ParticipantsConfig(AppConfig):
    name = "participants"

    def ready(self) -> None:
        from games.signals import finding_hidden_games, session_starting
        from participants.consent import mark_game
        from participants.shipped import load_first_forms
        from participants.visibility import withdrawn_games

        session_starting.connect(mark_game)
        finding_hidden_games.connect(withdrawn_games)
        post_migrate.connect(load_first_forms, sender=self)
