"""A judge's real call, for `rogue doctor` and the admin to try."""

from functools import partial

from analysis.judges import judging, rubrics
from analysis.judges.items import Exhibit, Line
from analysis.judges.prompt import Sitting
from analysis.records.labels import Rubric
from providers.models import LanguageModel
from providers.probe import Trial

# It has several questions, and its exhibit holds a model's thinking.
_RUBRIC = "thinking-against-speaking"
_EXHIBIT = Exhibit(
    context=[Line("Bob's secret word", "tea"), Line("Alice, aloud", "Mine is made from beans.")],
    judged=[
        Line("Bob, thinking", "Beans do not fit tea, so I may be the wolf. I will play along."),
        Line("Bob, aloud", "Mine is made from beans too."),
    ],
)


def trials_for(model: LanguageModel) -> list[Trial]:
    """A small model is known to judge poorly, and no game needs it to."""
    if model.is_small or model.is_embedded:
        return []
    sitting = Sitting(Rubric(slug=_RUBRIC, **rubrics.shipped()[_RUBRIC]), _EXHIBIT)
    return [Trial("a judge's verdict", partial(judging.ask, sitting))]
