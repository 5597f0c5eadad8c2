"""The researchers' pages. Django imports this, and each module registers its own."""

import analysis.admin.annotation.annotations
import analysis.admin.annotation.codebook_admin
import analysis.admin.enrolments
import analysis.admin.findings
import analysis.admin.games.sessions
import analysis.admin.judges
import analysis.admin.labelling.samples
import analysis.admin.ledger
import analysis.admin.studies
import analysis.admin.studio.admin  # noqa: F401
