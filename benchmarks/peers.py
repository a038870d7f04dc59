"""The same jobs done with other libraries, each as its users would write it.

Each function loads its models, and returns what is timed.
"""

import tempfile
from pathlib import Path

import bm25s
import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoModelForSeq2SeqLM

from penname import defaults
from penname.inversion.inverting import TEMPERATURE, TOP_P, WINDOW
from penname.models.hub import Source
from penname.models.loading import load
from penname.obfuscation.recipes import ALTERNATES, target_word
from penname.obfuscation.wordnet import synonyms
from penname.text.document import Document
from penname.text.passages import passages

SAMPLES = 100


def cut(text, window=0):
    return passages(Document.plain(text), window)


def _room(ids):
    return 3 * len(ids) // 2 + 12


def _generated(model, tokenizer, text, **settings):
    batch = tokenizer(text, return_tensors="pt")
    most = _room(batch.input_ids[0])
    output = model.generate(**batch, max_new_tokens=most, no_repeat_ngram_size=0, **settings)
    return tokenizer.batch_decode(output, skip_special_tokens=True)


def generate():
    """The same windows as ours. One call for each wastes nothing on padding."""
    model = load(AutoModelForSeq2SeqLM, defaults.INVERTER)
    sampling = {"do_sample": True, "temperature": TEMPERATURE, "top_p": TOP_P, "top_k": 0}
    sampling |= {"num_beams": 1, "early_stopping": False, "num_return_sequences": SAMPLES}

    def run(text):
        drawn = [_generated(*model, part.text, **sampling) for part in cut(text, WINDOW)]
        return [" ".join(parts) for parts in zip(*drawn, strict=True)]

    return run


def ctranslate(precision, **sampling):
    import ctranslate2

    model, tokenizer = load(AutoModelForSeq2SeqLM, defaults.INVERTER)
    with tempfile.TemporaryDirectory() as scratch:
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        converted = str(Path(scratch, "converted"))
        ctranslate2.converters.TransformersConverter(scratch).convert(converted)
        translator = ctranslate2.Translator(
            converted, compute_type=precision, intra_threads=torch.get_num_threads()
        )

    def run(text):
        sources = [tokenizer(part.text).input_ids for part in cut(text, WINDOW)]
        results = translator.translate_batch(
            [*map(tokenizer.convert_ids_to_tokens, sources)],
            target_prefix=[[tokenizer.bos_token]] * len(sources),
            beam_size=1,
            num_hypotheses=SAMPLES,
            sampling_temperature=TEMPERATURE,
            max_decoding_length=max(map(_room, sources)),
            **sampling,
        )
        # They come best first, and joining them so would favour the first few samples.
        drawn = [np.random.default_rng(i).permutation(SAMPLES) for i in range(len(results))]
        return [
            " ".join(
                tokenizer.convert_tokens_to_string(result.hypotheses[k][1:])
                for result, k in zip(results, picks, strict=True)
            )
            for picks in zip(*drawn, strict=True)
        ]

    return run


class Gpt2:
    def __init__(self):
        self.model, self.tokenizer = load(AutoModelForCausalLM, defaults.SCORER)

    def predictions(self, text):
        ids = torch.tensor([self.tokenizer.eos_token_id, *self.tokenizer(text).input_ids])
        return self.model(ids[None], use_cache=False).logits[0, :-1], ids[1:]

    def surprisals(self, text):
        return torch.nn.functional.cross_entropy(*self.predictions(text), reduction="none")

    def variance(self, text):
        return float(self.surprisals(text).var(correction=0))

    def farthest(self, text, options):
        """Article i takes each sentence's i-th wording."""
        articles, own = map(" ".join, zip(*options, strict=True)), self.variance(text)
        return max(articles, key=lambda article: abs(self.variance(article) - own))


def pydetect():
    """Its own entry point would load the model again for each text."""
    from pydetectgpt.methods import fast_detect_gpt

    gpt2 = Gpt2()
    return lambda text: fast_detect_gpt(*(part[None] for part in gpt2.predictions(text)[::-1]))


def synonym_swap():
    gpt2 = Gpt2()

    def swapped(sentence):
        if not (target := target_word(sentence)):
            return sentence.text
        opening = sentence.text[: target.start]
        options = synonyms(target.of(sentence.text))
        best = min(options, key=lambda word: gpt2.surprisals(opening + word).sum())
        return opening + best + sentence.text[target.end :]

    return lambda text: " ".join(map(swapped, cut(text)))


def uid_word_swap():
    gpt2, (bert, tokenizer) = Gpt2(), load(AutoModelForMaskedLM, defaults.MASKED)

    def options(sentence):
        if not (target := target_word(sentence)):
            return [sentence.text] * ALTERNATES
        before, after = sentence.text[: target.start], sentence.text[target.end :]
        ids = [*tokenizer(before).input_ids[:-1], tokenizer.mask_token_id]
        logits = bert(torch.tensor([ids + tokenizer(after).input_ids[1:]])).logits[0, len(ids) - 1]
        return [before + tokenizer.decode([t]) + after for t in logits.topk(ALTERNATES).indices]

    return lambda text: gpt2.farthest(text, [*map(options, cut(text))])


def uid_paraphrase():
    """transformers has no diverse beam search, so ten plain beams, as costly, stand in."""
    gpt2, rewriter = Gpt2(), load(AutoModelForSeq2SeqLM, defaults.REWRITER)
    beams = {"num_beams": ALTERNATES, "num_return_sequences": ALTERNATES}
    return lambda text: gpt2.farthest(
        text, [_generated(*rewriter, sentence.text, **beams) for sentence in cut(text)]
    )


def svm(known, asked):
    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), lowercase=False, sublinear_tf=True)
    authors, texts = zip(*((name, t) for name, own in known.items() for t in own), strict=True)
    return make_pipeline(grams, LinearSVC()).fit(texts, authors).predict(asked)


def burrows(known, asked):
    from faststylometry import Corpus, calculate_burrows_delta, tokenise_remove_pronouns_en

    corpora = Corpus(), Corpus()
    for name, own in known.items():
        corpora[0].add_book(name, "known", " ".join(own))
    for number, text in enumerate(asked):
        corpora[1].add_book(f"{number:06}", "asked", text)
    for corpus in corpora:
        corpus.tokenise(tokenise_remove_pronouns_en)
    return calculate_burrows_delta(*corpora, vocab_size=300).idxmin().sort_index().tolist()


class Retrieval:
    """bm25s and sentence-transformers, sentence by sentence. It aligns and judges nothing."""

    def __init__(self):
        from sentence_transformers import SentenceTransformer

        name, revision = Source.parse(defaults.SENTENCES)
        self.encoder = SentenceTransformer(name, revision=revision, device="cpu")

    def index(self, sources):
        parts = [(number, part.text) for number, text in enumerate(sources) for part in cut(text)]
        self.owners, texts = np.array([n for n, _ in parts]), [text for _, text in parts]
        self.words = bm25s.BM25()
        self.words.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
        self.vectors = self.encoder.encode(texts, normalize_embeddings=True)

    def nearest(self, text):
        parts, quietly = [part.text for part in cut(text)], {"show_progress": False}
        by_words = self.words.retrieve(bm25s.tokenize(parts, **quietly), k=1, **quietly).documents
        cosines = self.encoder.encode(parts, normalize_embeddings=True) @ self.vectors.T
        return np.bincount(self.owners[[*by_words[:, 0], *cosines.argmax(1)]]).argmax()
