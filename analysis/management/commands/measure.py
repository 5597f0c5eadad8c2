from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command
from django.db.models import QuerySet

from analysis.measures import own
from analysis.studies import control, defined_models, own_measures, plan_files
from analysis.studies.database import prepare_database
from analysis.studies.design import Design
from analysis.studies.errors import CannotRun, unknown
from analysis.studies.models import Study
from games.models import Origin, Session
from scenarios.files.text import BadFile


class Command(BaseCommand):
    help = "Run a plan's own measures and rubrics on games that have already been played."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("plan", metavar="PLAN", type=Path, help="a plan's file")
        games = parser.add_mutually_exclusive_group().add_argument
        games("--study", metavar="NAME", help="this study's games; default: the plan's own")
        games("--origin", choices=Origin.values, help="the site's games of this origin")
        parser.add_argument("--dry-run", action="store_true", help="count, and pay for nothing")

    def handle(self, *args: Any, plan: Path, **options: Any) -> None:
        try:
            prepare_database()
            with plan_files.given(Path(plan).expanduser()) as file:
                design, _ = control.examine(file)
                self._run(design, options["study"], options["origin"], options["dry_run"])
        except (CannotRun, BadFile, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted. What was counted is kept.", returncode=130) from None

    def _run(self, design: Design, name: str | None, origin: str | None, dry_run: bool) -> None:
        plan = design.plan
        study = None if origin else _study(name or plan.name, plan.game)
        games = Session.objects.filter(game=plan.game).order_by("created_at")
        games = games.filter(study_game__study=study) if study else games.filter(origin=origin)
        is_its_own = study is not None and study.name == plan.name
        if not (plan.measures or (plan.rubrics and not is_its_own)):
            raise CannotRun('The plan has nothing to run. Add measures = ["counts.py"].')
        # A study judges its own games as they end, within its budget.
        judge = design.judge_name if plan.rubrics and not is_its_own else ""
        if judge:
            self._judge(design, study, origin, dry_run)
        if design.own_files:
            count = own_measures.measurable(games).count()
            if not dry_run:
                own_measures.measure_games(design, games)
            self.stdout.write(f"Games {'to measure' if dry_run else 'measured'}: {count:,}.")
        if dry_run:
            return
        if study:
            other = f" --judge {judge}" if judge and study.judge_name not in ("", judge) else ""
            self.stdout.write(f"Next: rogue study report {study}{other}")
        else:
            self._show(design, games)

    def _judge(self, design: Design, study: Study | None, origin: str | None, dry: bool) -> None:
        assert design.judge
        # The stored row is the one that is called, and it may have an earlier address.
        if design.judge.endpoint.pk is None and Study.objects.filter(name=design.plan.name):
            raise CannotRun(
                f"The study “{design.plan.name}” defines “{design.plan.judge}” differently. "
                "Undo that, or give this plan a new name."
            )
        defined_models.store(design.judge)
        design.save_rubrics()
        chosen = {"study": study.name} if study else {"origin": origin}
        asked = {"model": design.judge.name, "rubric": design.rubric_pins, "dry_run": dry}
        streams = {"stdout": self.stdout, "stderr": self.stderr}
        call_command("judge", design.plan.game, **chosen, **asked, **streams)

    def _show(self, design: Design, games: QuerySet[Session]) -> None:
        """The site's games have no report, so their figures are printed."""
        # Late, since it loads the statistics libraries.
        from analysis.reports.observations import BRIEFING, SUBJECT, Observations

        measures = own.measures_in(design.plan.game, design.own_files, design.rubric_rows)
        seen, kept = Observations(), 0
        for record in own_measures.records_for(design, games, measured=True):
            if not record.left_out:
                seen.add(record, measures, {})
                kept += 1
        self.stdout.write(f"Exploratory, and not pre-registered. Games that count: {kept:,}.")
        for measure in measures:
            for briefing in seen.levels(measure, BRIEFING, {}):
                notes = [
                    briefing * (len(seen.briefings) > 1),
                    "model-labelled" * bool(measure.rubric),
                ]
                self._say(", ".join(filter(None, [measure.title, *notes])))
                for subject in seen.levels(measure, SUBJECT, {BRIEFING: briefing}):
                    figure = seen.figure(measure, {BRIEFING: briefing, SUBJECT: subject}, subject)
                    self._say(f"  {subject or 'all games'}: {figure}")
        self.stdout.write("`rogue export` has each observation.")

    def _say(self, line: str) -> None:
        self.stdout.write("".join(filter(str.isprintable, line)))


def _study(name: str, game: str) -> Study:
    if not (study := Study.objects.filter(name=name).first()):
        missing = unknown((), "study", name, Study.objects.values_list("name", flat=True))
        raise CannotRun(f"{missing} Name the games with --study or --origin.")
    if study.plan.game != game:
        raise CannotRun(f"“{study}” is a study of {study.plan.game}, and the plan is of {game}.")
    return study
