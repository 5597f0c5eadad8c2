"""Who may see, make and withdraw which annotations."""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from analysis.admin.access import being_labelled, readable
from analysis.annotation.models import FROM_A_SAMPLE, Annotation, AnnotationQuerySet, Source
from games.models.session import SessionQuerySet


def annotatable(user: Any) -> SessionQuerySet:
    """Running games are left out: a quote, or a refused turn number, would tell their secrets."""
    return readable(user).unsealed().without_branches()


def visible(user: Any) -> AnnotationQuerySet:
    """A sample's answers are hidden while this user still has items of it to label."""
    if not user.has_perm("analysis.view_annotation"):
        return Annotation.objects.none()
    drawn = being_labelled(user)
    allowed = Exists(annotatable(user).filter(pk=OuterRef("session")))
    return Annotation.objects.filter(allowed).exclude(FROM_A_SAMPLE & Q(session__in=drawn))


def withdrawable(user: Any) -> AnnotationQuerySet:
    """A sample's answers are taken back where they were given, and before others' are seen."""
    if not user.has_perm("analysis.add_annotation"):
        return Annotation.objects.none()
    found = visible(user).current().exclude(FROM_A_SAMPLE)
    own = Q(author=user) | Q(imported_by=user.get_username())
    return found if user.is_superuser else found.filter(own)


def editable(user: Any) -> AnnotationQuerySet:
    return withdrawable(user).filter(author=user, source=Source.PERSON, item="")
