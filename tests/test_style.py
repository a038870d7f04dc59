import json
import math

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from scipy import sparse
from transformers import AutoModel, AutoTokenizer, RobertaConfig, RobertaModel

from penname import defaults
from penname.errors import ModelError
from penname.inversion.scoring import similarities
from penname.models.encoder import load_sentence_encoder
from penname.models.hardware import has_fast_bfloat16
from penname.models.hub import Source, fetch
from penname.models.loading import load
from penname.style.choice import style_encoder
from penname.style.delta import Delta
from penname.style.grams import character_grams, frame
from penname.style.interface import dot, unit_rows
from penname.style.luar import Luar
from penname.style.neural import load_style_network

TEXTS = [
    "omg sooo tired today... lol",
    "One does, however, wonder.",
    "Next step: shelves, then paint.",
]


def test_equal_runs_of_characters_hash_alike_and_others_do_not():
    text = " the other thé then "
    for length, hashes in enumerate(character_grams(text.strip()), 1):
        runs = [text[i : i + length] for i in range(len(text) - length + 1)]
        assert len(set(runs)) == len(set(hashes)) == len(set(zip(runs, hashes, strict=True)))


def test_frames_hide_the_subject():
    tokens = ["However", ",", "Anna", "walked", "12", "MILES"]
    assert [frame(token) for token in tokens] == ["However", ",", "X", "_ed", "0", "XX"]


def test_the_sparse_product_agrees_with_a_dense_one():
    rng = np.random.default_rng(0)
    left, right = (
        rng.random((n, 300)) * (rng.random((n, 300)) < np.linspace(0, 1, 300)) for n in (40, 7)
    )
    assert dot(sparse.csr_array(left), sparse.csc_array(right)) == pytest.approx(
        left @ right.T, rel=1e-5
    )


def test_burrows_delta_is_the_mean_gap_between_z_scores():
    corpus = [["a a a b"], ["a b b b"]]
    delta = Delta(corpus, "cityblock")
    assert delta.words == ["a", "b"]
    scores = delta.similarity(delta.embed([["a a a a"]]), delta.embed(corpus))
    assert scores.tolist() == [[-1, -3]]


@pytest.fixture(scope="module")
def luar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("luar")
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "num_attention_heads": 2, "intermediate_size": 64}
    config = RobertaConfig(num_hidden_layers=2, layer_norm_eps=1e-5, **sizes)
    parts = {"transformer": RobertaModel(config), "linear": torch.nn.Linear(128, 32)}
    network = torch.nn.ModuleDict(parts).eval()
    save_file(network.state_dict(), folder / "model.safetensors")
    tokenizer = AutoTokenizer.from_pretrained(fetch(Source.parse(defaults.STYLE_BASE)))
    tokenizer.save_pretrained(folder)
    remote = {"model_type": "LUAR", "auto_map": {"AutoConfig": "config.LUARConfig"}}
    (folder / "config.json").write_text(json.dumps(remote))
    return folder, network, tokenizer


@torch.no_grad()
def test_luar_agrees_with_a_direct_computation(luar):
    folder, network, tokenizer = luar

    def direct(texts):
        states = [network.transformer(**tokenizer(t, return_tensors="pt"))[0][0] for t in texts]
        means = torch.stack([state.mean(0) for state in states])
        mixed = (means @ means.T / math.sqrt(128)).softmax(1) @ means
        return network.linear(mixed.max(0).values).numpy()

    expected = unit_rows(np.stack([direct(TEXTS), direct(TEXTS[:1])]))
    assert Luar(str(folder), exact=True).embed([TEXTS, TEXTS[:1]]) == pytest.approx(
        expected, abs=1e-4
    )


def test_another_kind_of_model_is_not_taken_for_luar():
    with pytest.raises(ModelError, match="not laid out like LUAR"):
        style_encoder(defaults.SENTENCES, [])


def test_the_fast_encoders_agree_with_float32(monkeypatch):
    plain, tokenizer = load(AutoModel, defaults.SENTENCES)
    meanings = np.stack([plain(**tokenizer(t, return_tensors="pt"))[0][0].mean(0) for t in TEXTS])
    fast = [load_sentence_encoder(defaults.SENTENCES, "auto"), load_style_network("style", "auto")]
    monkeypatch.setattr("penname.models.encoder.speed_up", lambda *_, **__: None)
    styles = load_style_network.__wrapped__("style", "cpu").encode(TEXTS)
    least = 0.995 if has_fast_bfloat16(torch.device("cpu")) else 0.99
    for encoder, expected in zip(fast, (meanings, styles), strict=True):
        assert (unit_rows(encoder.encode(TEXTS)) * unit_rows(expected)).sum(1).min() > least


def test_the_end_of_a_long_text_is_read():
    encoder, opening = load_sentence_encoder(defaults.SENTENCES, "auto"), "rain " * 600
    one, other = unit_rows(encoder.encode([opening + "piano " * 300, opening + "tax " * 300]))
    assert one @ other < 0.95


def test_the_four_scorings_of_inversions():
    encoder = style_encoder("characters", [])
    target = encoder.embed([[TEXTS[1]]])
    each = encoder.similarity(encoder.embed([[text] for text in TEXTS]), target)[:, 0]
    scores = {name: row[0] for name, row in similarities(TEXTS, target, encoder).items()}
    assert [*scores.values()][:3] == pytest.approx([each[0], each.mean(), 1], abs=1e-5)
    assert scores["expected"] < scores["aggregate"] < scores["max"]
