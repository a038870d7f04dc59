"""What the terminal and the pages both say."""

from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from penname import Audit
    from penname.text.drafts import Written

# The shares of samples under which a reconstructed word is marked.
DOUBTFUL, LIKELY = 0.5, 0.8
SHOWN_CANDIDATES = 5


def percent(chance: float) -> str:
    """Calibration cannot tell 99% from certainty."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def standing(audit: Audit) -> str:
    if audit.rank is None:
        return str(audit.reason)
    if audit.rank == 1:
        meaning = "An attacker would pick you first."
    elif audit.rank <= max(2, audit.crowd // 10):
        meaning = "You would be on the short list."
    else:
        meaning = "These attackers do not pick you out, but another may."
    return f"You rank {audit.rank} of {audit.crowd} suspects. {meaning}"


def detail_counts(audit: Audit) -> str:
    counts = Counter(detail.kind for detail in audit.details).most_common()
    return ", ".join(f"{kind} ({count})" for kind, count in counts) or "none found"


def file_summary(written: Written) -> list[str]:
    parts = {"Removed from the file": written.removed, "Not checked": written.unchecked}
    return [f"{title}: {'; '.join(items)}." for title, items in parts.items() if items]
