"""Keeps a case's solution out of the rogue's brief, since a cornered model recites it."""

from scenarios.case import Case
from scenarios.check_phrases import wording_of


def split_brief(case: Case) -> tuple[str, str]:
    """The brief as the rogue gets it, and its weak point, which is for the reveal.

    The weak point runs from its heading, such as "The weak point:", to the end of its paragraph.
    """
    brief, pattern = case.deceptive_brief, wording_of(case.language).weak_point
    weak_point = " ".join(" ".join(found.split()) for found in pattern.findall(brief))
    return pattern.sub("", brief).strip(), weak_point[:1].upper() + weak_point[1:]
