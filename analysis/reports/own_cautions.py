"""What a reader must know of a study's own measures, and of a judge that it did not name."""

from collections.abc import Iterator

from django.utils.translation import gettext_noop as _

from analysis.reports.evidence import Evidence
from analysis.reports.sentences import Sentence
from analysis.studies.own_measures import hashes


def of(evidence: Evidence) -> Iterator[str]:
    study, measures = evidence.study, evidence.measures.values()
    if study.other_judge:
        wording = _(
            "This report counts the verdicts of %(judge)s, which is not the study's judge. Its "
            "model-labelled figures are exploratory, and test no hypothesis."
        )
        yield Sentence.of(wording, judge=study.other_judge)
        if any(each.file for each in measures):
            yield Sentence.of(
                _("Measures from a Python file were not counted again for that judge.")
            )
    if hashes(study.registered) - hashes(study.snapshot):
        wording = _("A file of measures was amended. The figures come from its new wording.")
        yield Sentence.of(wording)
    if later := [each.title for each in measures if each.is_later]:
        wording = _("Measures that were not pre-registered, and are exploratory: %(titles)s.")
        yield Sentence.of(wording, titles="; ".join(later))
    for file, count in evidence.lacking.items():
        wording = _(
            "Games that have not been counted for %(titles)s: %(count)s. A plan's Python runs only "
            "from the command line, with “rogue measure”."
        )
        titles = "; ".join(each.title for each in measures if each.file == file)
        yield Sentence.of(wording, titles=titles, count=f"{count:,}")
