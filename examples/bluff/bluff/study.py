"""Where a study of the game differs from the defaults."""

from analysis.studies.game_study import GameStudy


class BluffStudy(GameStudy):
    has_thinking_field = True


STUDY = BluffStudy()
