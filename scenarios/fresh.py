"""Stores a generated case, so that games can be played on it."""

from django.db import transaction

from scenarios.case import Case
from scenarios.digests import digest_of
from scenarios.generator import generate, languages, theme_for
from scenarios.models import Difficulty, Scenario, ScenarioVersion
from scenarios.saving import save_case
from scenarios.themes import draw_theme

# Every other language's case is stored as a translation of this one's.
ORIGINAL_LANGUAGE = "en"


def difficulty_of(level: int) -> Difficulty:
    return (Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD)[level // 2]


def digest_of_case(case: Case) -> str:
    return digest_of(case.model_dump(mode="json"))


def fresh_version(
    level: int, language: str, seed: int | str, *, shipped_only: bool = False
) -> ScenarioVersion:
    """An unlisted case, stored once. A language with no themes gets the English one.

    With `shipped_only`, a seed gives the same case on any site, whatever its curators have done.
    """
    draw = theme_for if shipped_only else draw_theme
    original = _stored(generate(draw(ORIGINAL_LANGUAGE, seed), level, seed), None)
    if language == ORIGINAL_LANGUAGE or language not in languages():
        return original
    return _stored(generate(draw(language, seed), level, seed), original.scenario)


def _stored(case: Case, original: Scenario | None) -> ScenarioVersion:
    assert case.proof is not None
    digest = digest_of_case(case)
    # From the whole text, secrets included, so it tells nothing of the seed or of the answer.
    slug = f"case-{digest[:20]}"
    versions = ScenarioVersion.objects.select_related("scenario")
    stored = versions.filter(scenario__slug=slug, digest=digest)
    if (version := stored.first()) and version.published_at:
        return version
    with transaction.atomic():
        scenario = save_case(
            case,
            slug=slug,
            difficulty=difficulty_of(case.proof.level),
            listed=False,
            generated=True,
            translation_of=original,
            machine_translated=original is not None,
        )
        return scenario.publish()
