"""Fills the configured database with many turns, for benchmarks that need a large one.

ROGUE_DATA_DIR=/tmp/large python -m benchmarks.stored_turns --turns 1000000

A few hundred games are played at random through the real rules and given made-up words, model
calls, studies and verdicts. The database then copies them until there are enough.
"""

import argparse
import json
import sys
from datetime import timedelta
from itertools import accumulate, product
from random import Random

from benchmarks.report import MODELS, PLAN, label, set_up_django

FULL_SIZE = 1_000_000
GAMES = ("interrogation", "word_wolf", "castaways", "pass_as_human", "free_chat")
MOST_DISTINCT, PROMPT_WORDS = 40, 120
# By falling frequency, as in Zipf's law. The first is in nearly every turn that has words.
WORDS = ["the", "you", "and", "was", "not", "perché", "vote", "think", "saw", "kitchen"]
WORDS += map("".join, product(*["bdfgklmnprstv", "aeiou"] * 2, "lnrs"))
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
# Said in one game alone, the oldest.
RARE_WORD = "zeppelin"


def fill(turns=FULL_SIZE):
    """Adds at least so many turns to a migrated database that has no games."""
    from django.core.management.color import no_style
    from django.db import connection, transaction

    from analysis.records.labels import Label
    from analysis.studies.models import StudyGame
    from games.models import Seat, Session, Turn, Verdict
    from providers.models import ModelCall

    if Session.objects.exists():
        sys.exit("This database already holds games. Give the benchmark an empty one.")
    _play(max(2, min(MOST_DISTINCT, turns // 2000)))
    tables = [Session, Seat, ModelCall, Turn, Verdict, StudyGame, Label]
    last = {model: model.objects.latest("pk").pk for model in tables[1:]}
    for number in range(1, -(-turns // Turn.objects.count())):
        with transaction.atomic():
            for model in tables:
                _copy(model, number, last)
    oldest = Session.objects.earliest("created_at")
    said = oldest.turns.exclude(text="").first()
    Turn.objects.filter(pk=said.pk).update(text=f"{said.text} {RARE_WORD}")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # What autovacuum does by itself in a database that grew slowly.
            cursor.execute("VACUUM ANALYZE")


def _play(distinct):
    from analysis.measures.catalogue import measures_of
    from games.models import Origin, Turn
    from providers.models import ModelCall
    from rogue_games.interrogation.kit import CASE
    from scenarios.models import Scenario, ScenarioVersion
    from tests.analysis.reported import enrol, study_of
    from tests.support.stored_games import play, store

    scenario = Scenario.objects.create(slug="jar", title=CASE.title)
    version = ScenarioVersion.objects.create(
        scenario=scenario, number=1, content=CASE.model_dump(mode="json")
    )
    for game in GAMES:
        played = [play(game, seed=f"stored/{n}") for n in range(distinct)]
        common = {"models": MODELS, "scenario_version": version if game == GAMES[0] else None}
        primary = next(iter(measures_of(game)))
        study = study_of(PLAN.format(name=game, game=game, games=distinct, primary=primary))
        for start, condition in enumerate(study.plan.condition_named):
            enrol(study, store(played[start::3], **common), condition)
        label(study)
        store(played[2::3], people=list(played[0].seats())[-1:], origin=Origin.WEB, **common)

    chance = Random(1)

    def words(count):
        return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=count)).capitalize() + "."

    for turn in Turn.objects.exclude(text="").exclude(seat="").only("call"):
        text = words(chance.randint(10, 50))
        request = json.dumps({"messages": [{"role": "user", "content": words(PROMPT_WORDS)}]})
        Turn.objects.filter(pk=turn.pk).update(text=text)
        ModelCall.objects.filter(pk=turn.call_id).update(request=request, reply=text)


def _copy(model, number, last):
    """One INSERT … SELECT of the rows first stored, under new keys and some hours earlier."""
    from django.db import connection
    from django.db.models import F, TextField, UUIDField, Value
    from django.db.models.functions import Cast, Concat, Left, Length

    from games.models import Seat
    from providers.models import ModelCall

    def renamed(name):
        text = Cast(name, TextField())
        return Concat(
            Left(text, Length(text) - 8), Value(f"{number:08x}"), output_field=TextField()
        )

    earlier = timedelta(hours=number)
    new = {
        "session_id": Cast(renamed("session_id"), UUIDField()),
        "owner": renamed("owner"),
        "share_token": renamed("share_token"),
        "call_id": F("call_id") + number * last[ModelCall],
        "index": F("index") + number * MOST_DISTINCT,
        **{f"{moment}_at": F(f"{moment}_at") - earlier for moment in ("created", "started")},
        **{f"{moment}_at": F(f"{moment}_at") - earlier for moment in ("revealed", "ended")},
    }
    if model in last:
        new["id"] = F("id") + number * last[model]
        rows = model.objects.filter(pk__lte=last[model])
    else:
        new["id"] = Cast(renamed("id"), UUIDField())
        rows = model.objects.filter(
            pk__in=Seat.objects.filter(pk__lte=last[Seat]).values("session")
        )
    names = [field.attname for field in model._meta.concrete_fields]
    chosen = rows.order_by("pk").values(**{f"new_{name}": new.get(name, F(name)) for name in names})
    select, values = chosen.query.sql_with_params()
    columns = ", ".join(map(connection.ops.quote_name, names))
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {model._meta.db_table} ({columns}) {select}", values)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=FULL_SIZE)
    turns = parser.parse_args().turns
    set_up_django()
    from django.core.management import call_command

    from games.models import Session, Turn

    call_command("migrate", verbosity=0)
    fill(turns)
    print(f"Stored {Turn.objects.count():,} turns in {Session.objects.count():,} games.")


if __name__ == "__main__":
    main()
