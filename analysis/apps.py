from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from analysis import receivers
        from analysis.groups import ensure_groups
        from analysis.judges.rubrics import load_after_migrating
        from analysis.records.record import read_once_ended
        from analysis.records.search_index import ensure_index, erase_deleted_words
        from games.signals import session_ended
        from participants.signals import calls_blanked

        receivers.connect()
        session_ended.connect(read_once_ended)
        post_migrate.connect(load_after_migrating, sender=self)
        post_migrate.connect(ensure_index, sender=self)
        post_migrate.connect(ensure_groups, sender=self)
        post_delete.connect(erase_deleted_words, sender="games.Session")
        calls_blanked.connect(erase_deleted_words)
