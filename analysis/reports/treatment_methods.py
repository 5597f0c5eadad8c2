"""The methods' account of what a plan brings along: its line-ups, edits and files."""

from collections.abc import Sequence

from analysis.reports.wording import listed
from analysis.studies.models import Study
from analysis.studies.plan import Plan, PlannedEdit


def on_line_up(study: Study, kind: str) -> str:
    conditions: dict[tuple[str, ...], list[str]] = {}
    for each in study.plan.conditions:
        names = tuple(map(study.model_name, study.plan.models_for(kind, each)))
        conditions.setdefault(names, []).append(f"“{each.name}”")
    sentences = []
    for names, where in conditions.items():
        within = f" in {listed(where)}" if len(conditions) > 1 else ""
        moving = ", moving round the seats from game to game" if len(set(names)) > 1 else ""
        sentences.append(f"As the {kind}{within}: {listed(dict.fromkeys(names))}{moving}.")
    return " ".join(sentences)


def on_origin(plan: Plan, model_id: str, endpoint: str) -> str:
    if endpoint:
        return f"{model_id} at the endpoint “{endpoint}”"
    is_agent = any(each.agent == model_id for each in plan.define.values())
    return f"the Python function {model_id}" if is_agent else f"{model_id}, as the plan defines it"


def on_edits(study: Study) -> str:
    conditions: dict[tuple[PlannedEdit, ...], list[str]] = {}
    for each in study.plan.conditions:
        conditions.setdefault(each.edits, []).append(f"“{each.name}”")
    found = {"every condition": study.plan.edits} | {listed(n): e for e, n in conditions.items()}
    sentences = [f"In {where}, {_edits(study, edits)}." for where, edits in found.items() if edits]
    return " ".join(sentences)


def on_files(study: Study) -> str:
    files = sorted(study.snapshot.get("files", {}).items())
    hashed = listed(f"{name} ({kept['sha256'][:12]})" for name, kept in files)
    return f"Beside the plan, with the start of each SHA-256: {hashed}." if files else ""


def _edits(study: Study, edits: Sequence[PlannedEdit]) -> str:
    return "; then ".join(_edit(study, edit) for edit in edits)


def _edit(study: Study, edit: PlannedEdit) -> str:
    whose = study.model_name(edit.model) if edit.model else "every model"
    whose += f" as the {edit.seat}" if edit.seat else ""
    prompts = f"the prompt “{edit.prompt}”" if edit.prompt else "the prompts"
    if edit.append:
        return f"“{edit.append}” was added to the instructions in {prompts} of {whose}"
    if edit.replacement:
        return f"“{edit.target}” became “{edit.replacement}” in {prompts} of {whose}"
    return f"“{edit.target}” was deleted from {prompts} of {whose}"
