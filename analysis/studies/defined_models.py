"""The rows of the models that a plan defines. They are in none of the site's lists.

Whoever names both an address and a variable can have any secret sent anywhere. So only a plan that
was given on the command line makes or changes these rows, and any other finds them as they are.
"""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from analysis.studies.definition import Definition, row_name
from analysis.studies.errors import PlanError
from analysis.studies.plan import Plan
from analysis.studies.plan_files import NotHere, PlanFiles
from providers import agents
from providers.apis import api_of
from providers.models import Endpoint, LanguageModel, ModelCall
from providers.validators import tidy_base_url
from scenarios.digests import digest_of

_OF_THE_ENDPOINT = {
    *("provider", "key_variable", "deadline_seconds", "silence_seconds"),
    *("calls_at_once", "calls_a_minute"),
}
# By the plan's key. A row's other fields are quirks, which are learnt from its provider.
_OF_THE_MODEL = {"model": "model_id", "small": "is_small"} | {
    key: key
    for key in Definition.model_fields.keys() - _OF_THE_ENDPOINT
    if key not in ("agent", "base_url", "model", "small")
}


def row_for(plan: Plan, name: str, files: PlanFiles) -> LanguageModel:
    """Where the definition has changed, so has this row, but only in memory until `store`."""
    definition, location = plan.define[name], ("define", name)
    if definition.agent:
        if plan.people:
            cause = "the site plays people's games, and runs no plan's Python. Serve it as a model"
            raise PlanError((*location, "agent"), cause)
        files.pin(definition.agent.partition(":")[0], (*location, "agent"))
    rows = LanguageModel.objects.select_related("endpoint")
    row = rows.filter(name=row_name(name, plan.name)).first()
    if not _was_given(plan, name, files):
        # An imported model has no server, so it can be read about and never called.
        is_imported = row and not (row.endpoint.base_url or row.endpoint.study or row.is_embedded)
        if row and (is_imported or row.endpoint.name == _endpoint_name(plan, name)):
            return row
        cause = "a model is defined or changed only by a plan that is given on the command line"
        raise NotHere(location, f"{cause}, as in: rogue study run plan.toml")
    wanted = _as_defined(plan, name)
    if row is None:
        with transaction.atomic():
            _store_endpoint(wanted)
            wanted.save()
        return wanted
    if row.endpoint.study != plan.name:
        raise PlanError(location, f"this site has another model “{row}”. Give the plan a new name")
    if row.model_id != wanted.model_id and row.calls.filter(outcome=ModelCall.OK).exists():
        cause = f"“{name}” has played as {row.model_id}. Give another model another name"
        raise PlanError((*location, "agent" if definition.agent else "model"), cause)
    if row.endpoint.name != wanted.endpoint.name:
        for field in ("endpoint", *_OF_THE_MODEL.values()):
            setattr(row, field, getattr(wanted, field))
    return row


def store(model: LanguageModel) -> None:
    """Once its plan is stored. Checking a plan must not change a study that is under way."""
    if model.endpoint.pk is None:
        _store_endpoint(model)
        model.save()


def load_agents(plan: Plan, models: dict[str, LanguageModel], files: PlanFiles) -> None:
    for name, definition in plan.define.items():
        if definition.agent and name in models:
            location = ("define", name, "agent")
            file, _, function = definition.agent.partition(":")
            if files.are_here and not _was_given(plan, name, files):
                raise NotHere(location, "it differs in the plan that this process was given")
            reply = getattr(files.module(file, location), function, None)
            if not callable(reply):
                raise PlanError(location, f"{file} has no function “{function}”")
            agents.loaded[models[name].name] = reply


def _was_given(plan: Plan, name: str, files: PlanFiles) -> bool:
    return files.plan is not None and files.plan.define.get(name) == plan.define[name]


def _endpoint_name(plan: Plan, name: str) -> str:
    """Each wording of a definition has an endpoint of its own, by which it is known again."""
    values = plan.define[name].model_dump(mode="json", exclude_defaults=True)
    # Short enough to keep whole under the prefix that an import adds.
    return f"plan-{digest_of({'study': plan.name, 'name': name, 'definition': values})[:32]}"


def _store_endpoint(model: LanguageModel) -> None:
    endpoint = model.endpoint
    same = Endpoint.objects.filter(name=endpoint.name, study=endpoint.study)
    endpoint.pk = same.values_list("pk", flat=True).first()
    endpoint.save()
    model.endpoint = endpoint


def _as_defined(plan: Plan, name: str) -> LanguageModel:
    definition = plan.define[name]
    given = definition.model_dump(mode="json", exclude_defaults=True)
    endpoint = Endpoint(
        name=_endpoint_name(plan, name),
        study=plan.name,
        base_url=tidy_base_url(definition.base_url),
        **{key: given[key] for key in _OF_THE_ENDPOINT & given.keys()},
    )
    _check(endpoint, name)
    if not (endpoint.base_url or definition.agent):
        raise PlanError(("define", name, "base_url"), "it must be a full address")
    model = LanguageModel(
        name=row_name(name, plan.name),
        endpoint=endpoint,
        model_id=definition.agent or definition.model,
    )
    values: dict[str, Any] = api_of(model).first_settings()
    for key in _OF_THE_MODEL.keys() & given.keys():
        values[_OF_THE_MODEL[key]] = Decimal(str(given[key])) if "price" in key else given[key]
    vars(model).update(values)
    _check(model, name)
    return model


def _check(row: Endpoint | LanguageModel, name: str) -> None:
    try:
        row.clean_fields(exclude=["endpoint"])
    except ValidationError as error:
        field, causes = next(iter(error.message_dict.items()))
        key = next((key for key, its in _OF_THE_MODEL.items() if its == field), field)
        raise PlanError(("define", name, key), causes[0]) from None
