from django import template

from analysis.findings.corrections import corrected_since
from analysis.findings.headlines import of_frozen
from analysis.findings.translating import translated

register = template.Library()
register.filter(translated)
register.filter(corrected_since)
register.filter("headlines", of_frozen)
