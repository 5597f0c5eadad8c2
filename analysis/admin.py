"""Django looks for admin pages here. Each part of the app keeps its own."""

import analysis.annotation.admin
import analysis.findings.admin
import analysis.judges.admin
import analysis.labelling.admin
import analysis.measures.admin
import analysis.studies.admin
import analysis.studio.admin
import analysis.workbench.admin
import analysis.workbench.ledger  # noqa: F401
