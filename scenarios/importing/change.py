from collections.abc import Sequence
from dataclasses import dataclass

from scenarios.checks import Finding
from scenarios.differences import Difference


@dataclass(frozen=True)
class Change:
    """What an import did, or would do, to one case or word pair."""

    outcome: str
    subject: str
    differences: Sequence[Difference] = ()
    findings: Sequence[Finding] = ()

    def __str__(self) -> str:
        edits = self.differences if self.outcome == "changed" else ()
        notes = (
            f"{'must fix' if finding.blocking else 'advice'}: {finding.message}"
            for finding in self.findings
        )
        return "\n    ".join([f"{self.outcome}: {self.subject}", *map(str, edits), *notes])
