"""Texts compared with each other."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from penname.errors import InputError
from penname.forensics.tracing.embedded import Id
from penname.forensics.tracing.tracer import Match, SetApart, Trace, Tracer
from penname.progress import Report, silent


def among_themselves(tracer: Tracer, report: Report = silent) -> dict[Id, Trace]:
    """Each source's trace against the others. A source that cannot be traced has none.

    A match that is found from one side is given on both, lest it suggest who copied whom.
    """
    traces: dict[Id, Trace] = {}
    for done, (name, source) in enumerate(tracer.by_id.items(), 1):
        with suppress(InputError):
            traces[name] = tracer.trace(source.text, name=name)
        report(done, len(tracer.by_id))
    matches = {name: list(trace.matches) for name, trace in traces.items()}
    for name, trace in traces.items():
        for match in (match for match in trace.matches if match.source in traces):
            here, there = (match.start, match.end), (match.source_start, match.source_end)
            mirrored = Match(
                name, *there, match.score, *here, tracer.by_id[name].text[slice(*here)]
            )
            found = [other for other in matches[match.source] if other.source == name]
            if not _overlaps(mirrored, [*found, *traces[match.source].set_apart]):
                matches[match.source].append(mirrored)
    return {
        name: replace(trace, matches=tuple(sorted(matches[name], key=lambda match: match.start)))
        for name, trace in traces.items()
    }


def _overlaps(match: Match, others: Iterable[Match | SetApart]) -> bool:
    return any(other.start < match.end and match.start < other.end for other in others)
