"""The paragraphs of the methods that say how the games were really played and asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analysis.reports.calls import Sent, totals
from analysis.reports.figures import counted
from analysis.reports.unplanned import Setting
from analysis.reports.wording import listed
from analysis.studies.plan import spelled

# Past this many values of one setting, a paragraph gives their range.
MOST_VALUES = 4


def on_unplanned(settings: Sequence[Setting]) -> str:
    if not settings:
        return ""
    places = defaultdict(list)
    for each in settings:
        games = f"{counted(each.games, 'game')} of “{each.condition}”"
        places[f"{each.name} = {spelled(each.value)}"].append(games)
    return (
        "Rogue fits some settings to the models and the judge, and a game keeps those that it "
        "began with. These differ from both the plan and the defaults: "
        + "; ".join(f"{setting} in {listed(games)}" for setting, games in places.items())
        + "."
    )


def on_calls(sent: Sequence[Sent]) -> str:
    if not sent:
        return ""
    calls = counted(sum(each.calls for each in sent), "call")
    sentences = [f"The ledger holds {calls}, with judging, retries and games that were left out."]
    for model in sorted({each.model for each in sent}):
        own = [each for each in sent if each.model == model]
        if settings := "; ".join(_settings(own)):
            sentences.append(f"“{model}” was sent {settings}.")
        if names := sorted({each.served_by for each in own} - {""}):
            sentences.append(f"Its provider named it {listed(names)}.")
    sentences.append("A setting that was not sent was the provider's own.")
    return " ".join(sentences)


def on_adjustments(sent: Sequence[Sent]) -> str:
    if not sent:
        return ""
    groups = totals(sent)
    sentences = [
        f"“{each.model}” under “{each.condition}” got {what}, in {count:,} of {each.calls:,} calls."
        for each in groups
        for what, count in each.adjustments.items()
    ]
    if sentences:
        sentences.insert(0, "Rogue fits requests to a provider as it goes, with no amendment.")
    if unrecorded := sum(each.unrecorded for each in groups):
        calls = counted(unrecorded, "call")
        sentences.append(f"For {calls}, the ledger has the settings and not what adjusted them.")
    sentences = sentences or ["No request was adjusted to its provider."]
    shortened = listed(
        f"{each.shortened:,} of {each.calls:,} to “{each.model}” under “{each.condition}”"
        for each in groups
        if each.shortened
    )
    return " ".join(sentences) + (
        f" Some prompts lost their oldest turns to fit a model's context, and said so: {shortened}."
        if shortened
        else " No prompt was shortened."
    )


def _settings(sent: Sequence[Sent]) -> Iterator[str]:
    calls = sum(each.calls for each in sent)
    for name in sorted({name for each in sent for name in each.settings}):
        having = [each for each in sent if name in each.settings]
        counts: Counter[str] = Counter()
        for each in having:
            counts[spelled(each.settings[name])] += each.calls
        yield f"{name} = {_values(counts, [each.settings[name] for each in having], calls)}"


def _values(counts: Mapping[str, int], values: Sequence[Any], calls: int) -> str:
    if all(isinstance(value, int | float) for value in values):
        if len(counts) > MOST_VALUES:
            counts = {f"{min(values)} to {max(values)}": sum(counts.values())}
        else:
            counts = {spelled(value): counts[spelled(value)] for value in sorted(values)}
    return " or ".join(
        value if count == calls else f"{value} in {counted(count, 'call')}"
        for value, count in counts.items()
    )
