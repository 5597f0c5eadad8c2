from django import template

from analysis.findings.translating import translated

register = template.Library()
register.filter(translated)
