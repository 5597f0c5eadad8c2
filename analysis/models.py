"""Django looks for models here. Each part of the app keeps its own."""

import analysis.annotation.models
import analysis.findings.models
import analysis.labelling.models
import analysis.playtests.models
import analysis.records.labels
import analysis.records.models
import analysis.studies.models
import analysis.studies.people.models  # noqa: F401
