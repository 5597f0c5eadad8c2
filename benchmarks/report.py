"""How long a study's report takes, and how much memory, at two sizes a factor of ten apart.

python -m benchmarks.report --game interrogation
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from random import Random
from time import perf_counter, process_time

MOST_SECONDS, MOST_BYTES, FULL_SIZE = 30, 10**9, 10_000
# The smaller report should take about a tenth of the time; drawing the page is the same for both.
MOST_RATIO = 0.2
DISTINCT_GAMES, MODELS = 20, ("alpha", "beta", "gamma", "delta")
PLAN = """
name = "{name}"
game = "{game}"
games = {games}
primary = "{primary}"
conditions = {{ one = {{}}, other = {{}} }}
"""


def set_up_django():
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "rogue_site.settings"
    django.setup()


def fill(game, games, judged, sampled):
    """Two studies over games of the default length, played at random through the real rules."""
    set_up_django()
    from django.core.management import call_command

    from analysis.measures.catalogue import measures_of
    from tests.analysis.reported import enrol, study_of
    from tests.support.stored_games import play, store

    call_command("migrate", verbosity=0)
    variants = list(import_module(f"rogue_games.{game}.kit").KIT.variants.values())
    like = variants[1 if game == "castaways" else 0]
    fields = type(like).model_fields
    settings = type(like)(**{key: value for key, value in like if fields[key].is_required()})
    if game == "interrogation":
        settings = settings.model_copy(update={"budget": 5, "early_verdict": False})
    played = [play(game, settings, f"report/{n}") for n in range(DISTINCT_GAMES)]
    for name, size in (("small", games // 10), ("large", games)):
        primary = next(iter(measures_of(game)))
        study = study_of(PLAN.format(name=name, game=game, games=size // 2, primary=primary))
        for condition in study.plan.condition_named:
            copies = [played[n % DISTINCT_GAMES] for n in range(size // 2)]
            enrol(study, store(copies, models=MODELS), condition)
        if judged:
            label(study)
        if judged and sampled:
            label_blind(study, sampled)
    print(f"{game}: {sum(len(each.turns) for each in played) / DISTINCT_GAMES:.0f} turns a game")


def label(study):
    """A verdict drawn at random for every item of every rubric."""
    from analysis.judges.rubrics import rubrics_for, sources_of
    from analysis.records.labels import Label
    from analysis.records.record import records
    from tests.support.stored_games import model_named

    game, chance, judge = study.plan.game, Random(1), model_named("judge")
    rubrics, labels = rubrics_for(game), []
    for record in records(study.sessions()):
        for rubric in rubrics:
            for item in sources_of(game)[rubric.slug].items_of(record):
                answers = {
                    each["name"]: chance.choice(each["options"] or list(record.seats))
                    for each in rubric.questions
                }
                given = {"key": item.key, "turns": item.turns, "answers": answers}
                labels.append(Label(session_id=record.id, rubric=rubric, model=judge, **given))
        if len(labels) > 5000:
            Label.objects.bulk_create(labels)
            labels.clear()
    Label.objects.bulk_create(labels)


def label_blind(study, size):
    """Two labellers answer at random, for a sample of the first question that a rate rests on."""
    from uuid import UUID

    from analysis.labelling.label_queue import BlindQueue
    from analysis.measures.catalogue import measures_of
    from tests.analysis.labelling.helpers import drawn, person

    measure = next(each for each in measures_of(study.plan.game).values() if each.question)
    people, chance = [person(f"{study.name}-{n}") for n in range(2)], Random(1)
    sample = drawn(study, people, question=f"{measure.rubric}/{measure.question}", size=size)
    for desk in (BlindQueue(sample, each) for each in people):
        for pk, card in desk.cards(desk.pile()[0]).items():
            desk.answer(UUID(pk), chance.choice(card["options"]))


def write(name):
    """In a process of its own, so that its peak memory is the report's."""
    import resource

    set_up_django()
    for library in ("scipy.stats", "sklearn.linear_model", "analysis.urls", "rogue_site.urls"):
        import_module(library)
    from analysis.reports import writing
    from analysis.studies.models import Study

    began, cpu = perf_counter(), process_time()
    writing.write(Study.objects.get(name=name), out=Path(os.environ["ROGUE_DATA_DIR"], "r.html"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    print(json.dumps([perf_counter() - began, process_time() - cpu, peak]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="interrogation")
    parser.add_argument("--games", type=int, default=FULL_SIZE)
    parser.add_argument("--no-judge", action="store_true", help="store no judge's labels")
    parser.add_argument("--sample", type=int, default=0, help="items that two people label blind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"ROGUE_DATA_DIR": folder, "DATABASE_URL": f"sqlite:///{folder}/db"}
        # Start-up is timed with compiled modules, as after an ordinary install.
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        env.setdefault("PYTHONPYCACHEPREFIX", f"{folder}/compiled")

        def run(call):
            command = [sys.executable, "-c", f"from benchmarks.report import *; {call}"]
            return subprocess.check_output(command, env=env, text=True)

        filling = (options.game, options.games, not options.no_judge, options.sample)
        print(run(f"fill{filling!r}"), end="")
        run("write('small')")
        print(f"{'games':>8}{'in all':>10}{'report':>10}{'processor':>12}{'memory':>11}")
        work = []
        for name, games in (("small", options.games // 10), ("large", options.games)):
            began = perf_counter()
            seconds, cpu, peak = json.loads(run(f"write({name!r})"))
            whole = perf_counter() - began
            work.append(cpu)
            print(f"{games:>8,}{whole:>8.1f} s{seconds:>8.1f} s{cpu:>10.1f} s{peak / 1e6:>8.0f} MB")
    ratio = work[0] / work[1]
    print(f"A tenth of the games took {ratio:.2f} of the processor time, start-up aside.")
    if options.games < FULL_SIZE:
        print(f"The targets are for {FULL_SIZE:,} games, so this run is not held to them.")
    elif whole > MOST_SECONDS or peak > MOST_BYTES or ratio > MOST_RATIO:
        sys.exit(f"Missed: at most {MOST_SECONDS} s, 1 GB and a ratio of {MOST_RATIO}.")


if __name__ == "__main__":
    main()
