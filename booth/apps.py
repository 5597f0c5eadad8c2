from django.apps import AppConfig


class BoothConfig(AppConfig):
    name = "booth"

    def ready(self) -> None:
        from booth import guests
        from games.signals import finding_hidden_games, naming_visitor
        from scenarios.signals import finding_hidden_cases

        naming_visitor.connect(guests.name_guest)
        finding_hidden_games.connect(guests.hidden_games)
        finding_hidden_cases.connect(guests.hidden_cases)
