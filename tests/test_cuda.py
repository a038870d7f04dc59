"""A GPU must give what the CPU gives in plain float32."""

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

import penname
from penname import defaults
from penname.models.entailment import EntailmentModel
from penname.models.generator import Seq2Seq
from penname.models.loading import load
from penname.models.strategies import DiverseBeams, Greedy
from penname.models.tagger import Tagger
from penname.style.neural import load_style_network

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

TEXTS = [
    "We reached the lake at noon, and it was really cold.",
    "After a short walk along the shore, we drove back home in the dark and went to bed.",
]


def generated(device):
    generator = Seq2Seq(*load(AutoModelForSeq2SeqLM, "inverter"), torch.device(device), exact=True)
    return [list(generator.generate(TEXTS, way)) for way in (Greedy(), DiverseBeams(2))]


def entailments(device):
    parts = load(AutoModelForSequenceClassification, defaults.ENTAILMENT)
    model = EntailmentModel(*parts, torch.device(device), exact=True)
    return model.follows([(a, b) for a in TEXTS for b in TEXTS])


def surprisals(device):
    return penname.uid(" ".join(TEXTS), device=device).surprisals


def tags(device):
    return Tagger("detector", device, exact=True).tag(TEXTS[1].split()).paraphrased


def styles(device):
    return load_style_network("style", device, exact=True).encode(TEXTS)


def test_generation_is_the_same():
    assert generated("cuda") == generated("cpu")


@pytest.mark.parametrize("measure", [entailments, surprisals, tags, styles])
def test_scores_are_the_same(measure):
    assert measure("cuda") == pytest.approx(measure("cpu"), abs=2e-3)


@pytest.mark.parametrize("targeting", ["embedding", "examples"])
def test_aimed_inversion_runs(targeting):
    options = {"author": TEXTS[0], "targeting": targeting, "strength": 0.5, "device": "cuda"}
    assert len(set(penname.invert(" ".join(TEXTS), 16, **options).samples)) > 1
