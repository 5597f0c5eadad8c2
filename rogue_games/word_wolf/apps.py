from django.apps import AppConfig


class WordWolfConfig(AppConfig):
    name = "rogue_games.word_wolf"

    def ready(self) -> None:
        from games.signals import session_ended
        from rogue_games.word_wolf.series.running import move_on

        session_ended.connect(move_on)
