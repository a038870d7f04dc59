"""The inversion paper's plagiarism method (section 6.4): invert, then compare style alone."""

from collections.abc import Mapping

from penname import defaults
from penname.forensics.tracing.embedded import Id
from penname.forensics.tracing.tracer import Trace
from penname.inversion.inverting import invert
from penname.inversion.scoring import require_scoring, similarities
from penname.style.choice import style_encoder
from penname.style.interface import passages_of


class StyleTracer:
    """Ranks whole sources. It has no calibration, so it stands behind no match."""

    def __init__(
        self,
        sources: Mapping[Id, str],
        *,
        encoder: str = defaults.STYLE,
        scoring: str = "max",
        n: int = defaults.INVERSIONS,
        device: str = "auto",
    ) -> None:
        require_scoring(scoring)
        sets = [passages_of(text) for text in sources.values()]
        self.names, self.scoring, self.n, self.device = list(sources), scoring, n, device
        self.encoder = style_encoder(encoder, sets, device)
        self.targets = self.encoder.embed(sets)

    def trace(self, text: str, *, name: Id | None = None) -> Trace:
        samples = invert(text, self.n, entailment=None, device=self.device).samples
        scores = similarities(samples, self.targets, self.encoder)[self.scoring].tolist()
        ranked = sorted(zip(self.names, scores, strict=True), key=lambda pair: -pair[1])
        others = {source: score for source, score in ranked if source != name}
        return Trace((), (), others, "Unsure: style alone only ranks the sources.")
