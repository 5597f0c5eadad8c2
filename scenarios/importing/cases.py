from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.text import slugify

from scenarios import limits
from scenarios.case import Case
from scenarios.check_phrases import guess_language
from scenarios.differences import between, texts_of
from scenarios.files.case_file import CaseFile, Location, read_case, slug_for
from scenarios.files.classic import ClassicCase, case_name, classic_texts, read_classic
from scenarios.files.text import BadFile, TextFile
from scenarios.importing.change import Change
from scenarios.models import FactRow, Scenario
from scenarios.publishing import findings_of
from scenarios.saving import columns_of, entry_of, save_entry
from scenarios.words import fold


def import_cases(files: Sequence[TextFile], language: str, author: User | None) -> Iterator[Change]:
    entries = [_from_toml(file) for file in files if not case_name(file.name)]
    entries += [_from_classic(classic, language) for classic in read_classic(files)]
    by_slug: dict[str, CaseFile] = {}
    for entry in entries:
        first = by_slug.setdefault(entry.slug, entry)
        if first != entry:
            raise entry.fault(("slug",), f"{first.source.name} is also called {entry.slug}.")
    for entry in sorted(by_slug.values(), key=lambda entry: bool(entry.translation_of)):
        for location, cause in faults_of(entry):
            raise entry.fault(location, cause)
        yield _save(entry, author)


def _from_toml(file: TextFile) -> CaseFile:
    entry = read_case(file)
    stored = _stored(entry.slug)
    return entry.over(entry_of(stored)) if stored else entry


def _stored(slug: str) -> Scenario | None:
    return Scenario.objects.select_for_update(no_key=True).filter(slug=slug).first()


def _from_classic(classic: ClassicCase, language: str) -> CaseFile:
    """The three texts laid over the stored case, whose title and facts the files cannot hold."""
    texts, source = classic.texts, classic.files["situation"]
    for field, text in texts.items():
        if len(text) > limits.TEXT:
            line = text.count("\n", 0, limits.TEXT) + 1
            cause = f"the text passes {limits.TEXT:,} characters."
            raise BadFile(classic.files[field].name, cause, line)
    slug = slugify(classic.name) if fold(classic.name).isascii() else slug_for(classic.name)
    if stored := _stored(slug):
        entry = entry_of(stored)
        exported = classic_texts(entry.case)
        edited = {field: text for field, text in texts.items() if text != exported[field]}
        return replace(entry, case=entry.case.model_copy(update=edited), source=source)
    title = classic.name.replace("_", " ").replace("-", " ").capitalize()
    language = language or guess_language(" ".join(texts.values()))
    case = Case.model_validate({"title": title, "language": language, **texts})
    return CaseFile(slug, case, source=source)


def faults_of(entry: CaseFile) -> Iterator[tuple[Location, str]]:
    scenario = Scenario(slug=entry.slug, difficulty=entry.difficulty, **columns_of(entry.case))
    for field, cause in _invalid_fields(scenario):
        yield (field,), cause
    if len(entry.case.facts) > limits.FACTS:
        yield ("facts", limits.FACTS), f"a case has at most {limits.FACTS} facts."
    for index, fact in enumerate(entry.case.facts):
        for field, cause in _invalid_fields(FactRow(**fact.model_dump())):
            yield ("facts", index, field), cause
    original = Scenario.objects.exclude(slug=entry.slug).filter(slug=entry.translation_of).first()
    if entry.translation_of and not original:
        yield ("translation_of",), f"there is no other case {entry.translation_of}. Import it too."
    stored = Scenario.objects.filter(slug=entry.slug).first() or scenario
    if cause := stored.why_no_translation_of(original):
        yield ("translation_of",), cause


def _invalid_fields(row: Model) -> list[tuple[str, str]]:
    try:
        row.clean_fields(exclude=["scenario"])
    except ValidationError as error:
        return [(field, causes[0]) for field, causes in error.message_dict.items()]
    return []


def _save(entry: CaseFile, author: User | None) -> Change:
    subject = f"case {entry.slug} ({entry.case.language}), “{entry.case.title}”"
    before = None
    if stored := _stored(entry.slug):
        if entry_of(stored) == entry:
            return Change("unchanged", subject)
        before = _texts(entry_of(stored))
        # The text that the file replaces stays in the history.
        stored.freeze(author)
    save_entry(entry)
    outcome = "changed" if stored else "new"
    return Change(outcome, subject, between(before, _texts(entry)), findings_of(entry.case))


def _texts(entry: CaseFile) -> dict[str, str]:
    return texts_of(entry.case) | {
        "Difficulty": entry.difficulty,
        "Translation of": entry.translation_of,
        "Machine translated": "yes" if entry.machine_translated else "no",
    }
