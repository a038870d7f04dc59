"""Hide who wrote a text, or undo an LLM's paraphrase. English only; no text leaves the machine."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from penname.errors import PennameError as PennameError
    from penname.forensics.attribution import Attribution as Attribution
    from penname.forensics.attribution import Lineup as Lineup
    from penname.forensics.attribution import attribute as attribute
    from penname.forensics.detection.detecting import Detection as Detection
    from penname.forensics.detection.detecting import detect as detect
    from penname.forensics.surprisal import Profile as Profile
    from penname.forensics.surprisal import uid as uid
    from penname.forensics.tracing.index import index as index
    from penname.forensics.tracing.tracer import Trace as Trace
    from penname.forensics.tracing.tracer import Tracer as Tracer
    from penname.forensics.tracing.tracer import trace as trace
    from penname.inversion.inverting import Inversion as Inversion
    from penname.inversion.inverting import invert as invert
    from penname.inversion.scoring import score as score
    from penname.models.server import Server as Server
    from penname.obfuscation.auditing import Audit as Audit
    from penname.obfuscation.auditing import Auditor as Auditor
    from penname.obfuscation.auditing import audit as audit
    from penname.obfuscation.obfuscating import obfuscate as obfuscate
    from penname.obfuscation.results import Obfuscation as Obfuscation
    from penname.text.edits import Edit as Edit
    from penname.text.edits import apply_edits as apply_edits

# Each is imported on first use, so that `penname --help` does not wait for torch.
_HOMES = {
    "Attribution": "forensics.attribution",
    "Audit": "obfuscation.auditing",
    "Auditor": "obfuscation.auditing",
    "Detection": "forensics.detection.detecting",
    "Edit": "text.edits",
    "Inversion": "inversion.inverting",
    "Lineup": "forensics.attribution",
    "Obfuscation": "obfuscation.results",
    "PennameError": "errors",
    "Profile": "forensics.surprisal",
    "Server": "models.server",
    "Trace": "forensics.tracing.tracer",
    "Tracer": "forensics.tracing.tracer",
    "apply_edits": "text.edits",
    "attribute": "forensics.attribution",
    "audit": "obfuscation.auditing",
    "detect": "forensics.detection.detecting",
    "index": "forensics.tracing.index",
    "invert": "inversion.inverting",
    "obfuscate": "obfuscation.obfuscating",
    "score": "inversion.scoring",
    "trace": "forensics.tracing.tracer",
    "uid": "forensics.surprisal",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'penname' has no attribute '{name}'")
    return getattr(importlib.import_module(f"penname.{_HOMES[name]}"), name)
