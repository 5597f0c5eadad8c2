from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save


class ModerationConfig(AppConfig):
    name = "moderation"

    def ready(self) -> None:
        from games.signals import consent_barred, model_asked, seat_acting, watching_barred
        from moderation import live, reviews, screen, shipped
        from moderation.models import Policy, Term

        seat_acting.connect(live.check_player)
        model_asked.connect(live.check_model)
        watching_barred.connect(live.bars_watching)
        consent_barred.connect(screen.is_for_minors)
        for model in (Policy, Term):
            post_save.connect(reviews.screen_again, sender=model)
            post_delete.connect(reviews.screen_again, sender=model)
        post_migrate.connect(shipped.load_after_migrating, sender=self)
