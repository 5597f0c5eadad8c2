"""Drafts a case for each theme with the embedded model. See docs/reference/benchmarks.md.

python -m benchmarks.narrator_themes [--language it] [--tuning] [--themes 8] [--save cases.jsonl]

Themes that the saved file already holds are skipped, so a run can be resumed.
"""

import argparse
import json
import os
import tempfile
import time
import tomllib
from pathlib import Path
from typing import Any

import django
from asgiref.sync import async_to_sync
from django.core.management import call_command

THEMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def draft(theme: str, language: str) -> dict[str, Any]:
    """One message and its reply, then one attempt at a case, through the site's own engine."""
    from games import record
    from games.live.model_seat import choose
    from narrator.designing import start_design
    from providers.models import ModelCall

    def finish(jobs: list[Any]) -> None:
        while jobs:
            (job,) = jobs
            jobs = record.settle(job.task, async_to_sync(choose)(job, job.task.seat.model)).jobs

    session = start_design("benchmark", language)
    maker = session.seats.get(name="maker")
    finish(record.act(maker, {"kind": "say", "text": theme}, "say").jobs)
    began = time.perf_counter()
    finish(record.act(maker, {"kind": "draft"}, "draft").jobs)
    seconds = time.perf_counter() - began

    turns = session.history()
    last = {turn.kind: turn for turn in turns}
    slots = [turn for turn in turns if turn.kind == "progress"]
    calls = ModelCall.objects.filter(owner=session.ledger_key, purpose="narrator.slot")
    tokens = calls.values_list("prompt_tokens", "cached_tokens", "reply_tokens")
    return {
        "language": language,
        "theme": theme,
        "reply": last["reply"].text if "reply" in last else None,
        "names": {turn.data["slot"]: turn.text for turn in slots},
        "stock": [turn.data["slot"] for turn in slots if turn.data["stock"]],
        "calls": len(tokens),
        "tokens_read": sum((read or 0) - (cached or 0) for read, cached, _ in tokens),
        "tokens_written": sum(written or 0 for _, _, written in tokens),
        "seconds": round(seconds, 1),
        "case": last["case"].data if "case" in last else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the themes that were tuned on")
    parser.add_argument("--language", choices=THEMES, default="en")
    parser.add_argument("--themes", type=int, default=8, help="how many of the list to take")
    parser.add_argument("--save", type=Path, help="append each case to this JSON Lines file")
    options = parser.parse_args()
    saved = options.save.read_text("utf-8") if options.save and options.save.exists() else ""
    done = {json.loads(line)["theme"] for line in saved.splitlines()}

    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ROGUE_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "rogue_site.settings"}
        os.environ |= dict.fromkeys(["DATABASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY"], "")
        django.setup()
        from providers.embedded.server import running
        from scenarios.shipped import load_shipped

        call_command("migrate", verbosity=0)
        load_shipped()
        with running():
            themes = THEMES[options.language]["tuning" if options.tuning else "held_out"]
            for theme in themes[: options.themes]:
                if theme in done:
                    continue
                row = draft(theme, options.language)
                print({**row, "case": row["case"] and row["case"]["situation"]}, flush=True)
                if options.save:
                    with options.save.open("a", encoding="utf-8") as file:
                        print(json.dumps(row, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
