from django import template

from analysis.findings.corrections import corrected_since
from analysis.findings.translating import translated

register = template.Library()
register.filter(translated)
register.filter(corrected_since)
