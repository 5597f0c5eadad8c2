from tests.analysis.annotation.desk import codes, game, rita  # noqa: F401
