from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        from games import signals
        from moderation import live, reviews, screen, shipped, visibility
        from moderation.models import Policy, Term
        from scenarios.signals import finding_hidden_cases, publishing_case

        signals.seat_acting.connect(live.check_player)
        signals.model_asked.connect(live.check_model)
        signals.consent_barred.connect(screen.is_for_minors)
        signals.finding_hidden_games.connect(visibility.hidden_games)
        signals.showing.connect(visibility.check_showing)
        signals.session_starting.connect(visibility.check_dealing)
        finding_hidden_cases.connect(visibility.hidden_cases)
        publishing_case.connect(visibility.check_publishing)
        for model in (Policy, Term):
            post_save.connect(reviews.screen_again, sender=model)
            post_delete.connect(reviews.screen_again, sender=model)
        post_migrate.connect(shipped.load_after_migrating, sender=self)
