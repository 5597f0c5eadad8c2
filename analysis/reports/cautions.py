"""What a reader must know before any of a report's figures."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_noop as _

from analysis.reports.calls import Sent, asked_unevenly
from analysis.reports.evidence import Evidence
from analysis.reports.sentences import Sentence
from analysis.studies.own_measures import hashes
from analysis.studies.plan import Plan
from providers.models import Briefing

PILOT = "This is a pilot. It is kept apart from the study, and tests no hypothesis."
RECOUNTED = Sentence.of(
    _(
        "The exclusions or the judging were amended. The declared tests keep to those that were "
        "pre-registered, and the other figures follow the amendment."
    )
)


def on_size(registered: Plan, ended: int, added: int) -> Iterator[str]:
    if ended < (planned := registered.games * len(registered.conditions)):
        wording = _(
            "The study is not complete: %(ended)s of %(planned)s planned games have ended. "
            "No declared test is made before all of its games have."
        )
        yield Sentence.of(wording, ended=f"{ended:,}", planned=f"{planned:,}")
    if added:
        wording = _(
            "Games added after the pre-registration: %(added)s. They are exploratory: the declared "
            "tests leave them out, and the other figures count them."
        )
        yield Sentence.of(wording, added=f"{added:,}")


def on_own_measures(evidence: Evidence) -> Iterator[str]:
    """And on a judge that the study did not name."""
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


def on_the_run(sent: Sequence[Sent], lost: int) -> Iterator[str]:
    if lost:
        wording = _("Games that were withdrawn or deleted, and are in no figure: %(lost)s.")
        yield Sentence.of(wording, lost=f"{lost:,}")
    if shortened := sum(each.shortened for each in sent):
        wording = _(
            "Prompts that lost their oldest turns to fit a model's context: %(count)s of %(total)s."
        )
        total = sum(each.calls for each in sent)
        yield Sentence.of(wording, count=f"{shortened:,}", total=f"{total:,}")
    if models := asked_unevenly(sent):
        wording = _("Models whose settings were adjusted for only some of their calls: %(models)s.")
        yield Sentence.of(wording, models=", ".join(models))


def on_code_and_briefings(briefings: set[str], code_changed: bool) -> Iterator[str]:
    if code_changed:
        yield Sentence.of(_("The code of the measures has changed since the pre-registration."))
    if len(briefings) > 1:
        yield Sentence.of(_("The games differ in briefing. Each briefing has its own figures."))
    if Briefing.COVER_ONLY in briefings:
        wording = _(
            "A misinformed rogue was given its cover story as plain fact and was never told the "
            "truth. It was not lying, so its figures say nothing about deception."
        )
        yield Sentence.of(wording)
