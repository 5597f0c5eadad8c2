from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.series.running import move_on
        from games.signals import session_ended, session_starting
        from games.spending import admit

        session_starting.connect(admit)
        session_ended.connect(move_on)
