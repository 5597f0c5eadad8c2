from django.apps import AppConfig


class NarratorConfig(AppConfig):
    name = "narrator"

    def ready(self) -> None:
        from games.signals import session_ended, session_starting
        from narrator.designing import (
            erase_their_cases,
            inherit_consent,
            keep_case,
            made_without_consent,
        )
        from participants.signals import erasing_games
        from scenarios.signals import finding_unconsented

        session_starting.connect(inherit_consent)
        session_ended.connect(keep_case)
        erasing_games.connect(erase_their_cases)
        finding_unconsented.connect(made_without_consent)
