from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.signals import session_starting
        from games.spending import admit

        session_starting.connect(admit)
