"""Freezes what a study rests on, and says in words how two such snapshots differ."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.forms.models import model_to_dict

import providers
from analysis.judges.own_rubrics import SCOPE
from analysis.judges.rubrics import WORDING
from analysis.records.source_files import source_files, text_of, word_lists
from analysis.studies.design import Design
from analysis.studies.fingerprints import fingerprints
from analysis.studies.game_study import study_of
from analysis.studies.plan import DEFAULT_MODEL, spelled
from games.prompts import PROMPT_FOLDERS
from games.rules.registry import packages
from providers.admission import PROBE
from providers.models import LanguageModel
from providers.selection import weights_of
from scenarios.digests import digest_of

Snapshot = dict[str, Any]

# What decides how a model plays. The rest of its row is prices, and quirks that are learnt.
_MODEL_FIELDS = [
    *("model_id", "briefing", "is_small", "context_tokens"),
    *("temperature", "parameters", "thinking_on", "thinking_off"),
]
# What plays every game, beside its own package.
_ENGINE = (
    "games",
    "analysis.studies.dealing",
    "analysis.studies.design",
    "analysis.studies.game_study",
    "analysis.studies.treatments",
)
# Prompts and rubrics are kept word for word, and the rest takes no part in play.
_NOT_RULES = ("prompts", "rubrics", "measures", "plans", "published")
_CODE = {"version": "The version of Rogue", "rules": "The hash of the rules' code"}
_NOUNS = {f"{noun}s": noun for noun in ("prompt", "case", "model", "rubric", "file")}
_SHOWN_WHOLE = 160


def snapshot_of(design: Design) -> Snapshot:
    plan = design.plan
    options = {c.name: plan.settings_in(c) for c in plan.conditions}
    cases = [case for found in design.cases.values() for case in found]
    languages = {v.case.language for v in cases} or {
        chosen.get("language", "en") for chosen in options.values()
    }
    generated = {options[c].get("language", "en") for c, found in design.cases.items() if not found}
    languages |= generated
    snapshot: Snapshot = {
        "plan": plan.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        "code": _code(plan.game),
        "analysis": fingerprints(plan.game),
        "prompts": _prompts(design, languages),
        "models": {model.name: _model(model) for model in design.models.values()},
        "cases": {v.scenario.slug: {"version": v.number, "digest": v.digest} for v in cases},
        "every_case": {
            options[name].get("language", "en"): [case.scenario.slug for case in versions]
            for name, versions in design.cases.items()
            if versions and not options[name].get("scenario")
        },
        "rubrics": {
            rubric.slug: model_to_dict(rubric, ["version", *WORDING, *SCOPE * bool(rubric.game)])
            for rubric in design.rubric_rows
        },
        "material": _material(plan.game, languages),
    }
    if generated:
        snapshot["material"]["case generator and its themes"] = _generator()
    if DEFAULT_MODEL in design.models:
        snapshot["default"] = design.models[DEFAULT_MODEL].name
    if any(each.models for each in plan.hypotheses):
        # A study that was registered without this adds up its conditions' observations.
        snapshot["pooling"] = "equal"
    if design.own_files:
        snapshot["measures"] = {file.name: file.declared for file in design.own_files}
    if design.files.used:
        snapshot["files"] = design.files.used
    # As the database will give it back.
    return json.loads(json.dumps(snapshot))


def changes(old: Snapshot, new: Snapshot) -> list[str]:
    """Those that take an amendment, which a change to the analysis does not."""
    found = [
        f"{key}: {_change(before, after)}"
        for key, before, after in _differences(old["plan"], new["plan"])
    ]
    found += [
        f"{_CODE[key]}: {_change(before, after)}"
        for key, before, after in _differences(old.get("code", {}), new["code"])
    ]
    for part, noun in _NOUNS.items():
        for name, before, after in _differences(old.get(part, {}), new.get(part, {})):
            if before is None or after is None:
                found.append(f"The {noun} {name} was {'added' if after else 'dropped'}.")
            elif part == "models":
                found += [
                    f"The model {name}, {key}: {_change(was, now)}"
                    for key, was, now in _differences(before, after)
                    # Weights that were or are unknown are not known to have changed.
                    if key != "weights" or (was and now)
                ]
            else:
                found.append(f"The {noun} {name} was changed.")
    found += [
        f"The {name} were changed." for name, *_ in _differences(old["material"], new["material"])
    ]
    return found


def without_measures(snapshot: Snapshot) -> Snapshot:
    """A plan's own measures can be run again on the same games, since they take no part in play."""
    own = snapshot.get("measures", {})
    plan = {key: value for key, value in snapshot["plan"].items() if key != "measures"}
    files = {name: file for name, file in snapshot.get("files", {}).items() if name not in own}
    return snapshot | {"plan": plan, "files": files}


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for key in sorted(old.keys() | new.keys()):
        if old.get(key) != new.get(key):
            yield key, old.get(key), new.get(key)


def _change(before: Any, after: Any) -> str:
    """Of a long table or list, the parts that differ. No text is cut, lest its change be."""
    if max(len(_shown(before)), len(_shown(after))) > _SHOWN_WHOLE:
        if isinstance(before, dict) and isinstance(after, dict):
            keys = [key for key, *_ in _differences(before, after)]
            before, after = ({k: one[k] for k in keys if k in one} for one in (before, after))
            return f"… {_shown(before)} → … {_shown(after)}"
        if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
            return "; ".join(
                f"no. {number}, {_change(was, now)}"
                for number, (was, now) in enumerate(zip(before, after, strict=True), 1)
                if was != now
            )
    return f"{_shown(before)} → {_shown(after)}"


def _shown(value: Any) -> str:
    return "not set" if value is None else spelled(value)


@cache
def _code(game: str) -> dict[str, str]:
    """Read once, since a process plays by the code that it started with."""
    files = source_files(*_ENGINE) | source_files(packages()[game], without=_NOT_RULES)
    files |= word_lists(*study_of(game).word_lists)
    texts = {name: text_of(path) for name, path in files.items()}
    return {"version": version("rogue"), "rules": digest_of(texts)}


@cache
def _generator() -> str:
    """With a game's seed, these fix its case."""
    files = source_files("scenarios.generator", "scenarios.fresh") | word_lists("themes", "plots")
    return digest_of({name: text_of(path) for name, path in files.items()})


def _prompts(design: Design, languages: set[str]) -> dict[str, str]:
    game = design.plan.game
    tops = [game, "common", *(["judge"] if design.rubric_pins else [])]
    paths: dict[str, Path] = {}
    for top in tops:
        folder = PROMPT_FOLDERS[top]
        found = [path for code in ("", *languages) for path in (folder / code).glob("*.txt")]
        if not found:
            raise ImproperlyConfigured(f"There are no prompts to pre-register in {folder}.")
        paths |= {f"{top}/{path.relative_to(folder).as_posix()}": path for path in found}
    for path in Path(providers.__file__).with_name("prompts").glob("*.txt"):
        if path.stem != PROBE:
            paths[f"providers/{path.name}"] = path
    return {name: path.read_text("utf-8-sig") for name, path in paths.items()}


def _model(model: LanguageModel) -> dict[str, Any]:
    # The plan itself holds the endpoint of a model that it defines.
    endpoint = "" if model.endpoint.study else model.endpoint.name
    row = model_to_dict(model, fields=_MODEL_FIELDS) | {"endpoint": endpoint}
    return row | {"weights": weights} if (weights := weights_of(model)) else row


def _material(game: str, languages: set[str]) -> dict[str, str]:
    """The curated rows that games draw from. Each game stores what it drew."""
    if not (material := study_of(game).material):
        return {}
    rows = [row for code in languages for row in material.objects.in_play(code)]
    digests = sorted(digest_of(model_to_dict(row, exclude=["id"])) for row in rows)
    return {str(material._meta.verbose_name_plural): digest_of(digests)}
