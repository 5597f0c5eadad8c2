"""Django looks for models here. Each part of the app keeps its own."""

import analysis.annotation.models
import analysis.findings.models
import analysis.judges.models
import analysis.labelling.models
import analysis.measures.models
import analysis.playtests.models
import analysis.studies.models  # noqa: F401
