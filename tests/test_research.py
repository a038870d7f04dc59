"""From a corpus to a dataset, a model and the papers' tables."""

import json
from collections import Counter

import pyarrow
import pytest
from pyarrow import parquet
from test_detect import HUMAN, PARAPHRASE

from penname.experiments.tables import estimate
from penname.measures.rates import equal_error_rate
from penname.text.rows import read_records, read_rows
from penname.training import datasets
from penname.training.layouts import Post, read_posts
from penname.training.selection import Selection

LOOSE = ["--least-tokens", 5, "--texts", 2, "--clusters", 2]


@pytest.fixture
def authors(examples, tmp_path):
    for file in (examples / "authors").iterdir():
        (folder := tmp_path / "authors" / file.stem).mkdir(parents=True)
        for number, text in enumerate(file.read_text("utf-8").split("\n\n")):
            (folder / f"{number}.txt").write_text(text, "utf-8")
    return tmp_path / "authors"


class Model:
    """Adds a word to each text, but drifts on one text, and fails on one."""

    def generate(self, texts, strategy):
        faults = ["Tax law is complex in Peru.", None] if len(texts) > 2 else []
        return ([text] for text in faults + [f"Well, {text}" for text in texts[len(faults) :]])


def test_the_layouts_of_mud_and_turingbench_are_read(jsonl, tmp_path):
    mud = jsonl([{"author_id": 7, "syms": ["One.", "Two."], "action_type": ["politics", "aww"]}])
    assert [*read_posts(mud)] == [("7", "One.", "politics"), ("7", "Two.", "aww")]
    (tmp_path / "train.csv").write_text('Generation,label\n"one, two",gpt3\n')
    assert [*read_posts(tmp_path / "train.csv")] == [("gpt3", "one, two", "")]


def test_texts_are_chosen_by_topic_length_and_count():
    posts = [Post(a, f"{a} wrote text {n} of these", "Politics") for a in "abcd" for n in range(3)]
    posts[-2:] = [Post("d", "Short", "politics"), Post("d", "d wrote of a small cat", "aww")]
    chosen = Selection(["politics"], least_tokens=4, most_tokens=9, texts=2).chosen(posts)
    assert {author: len(texts) for author, texts in chosen.items()} == dict.fromkeys("abc", 2)


def test_each_cluster_of_styles_is_shared_out():
    texts = {f"{s}{n}": [f"{s} " * 9 + str(n)] for s in ("LOUD!", "quiet...") for n in range(20)}
    splits = Selection(clusters=2, test_authors=3, style="characters").splits(texts)
    shares = Counter((author[0], split) for author, split in splits.items())
    assert [shares[style, split] for style in "Lq" for split in ("train", "valid")] == [16, 2] * 2
    assert shares["L", "test"] + shares["q", "test"] == 3


@pytest.mark.parametrize("kind", ["human", "machine"])
def test_a_dataset_keeps_whole_and_near_paraphrases(run, authors, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(datasets, "generator_for", lambda *_, **__: Model())
    command = [
        "dataset",
        authors,
        *LOOSE,
        *["--machine"] * (kind == "machine"),
        "-o",
        tmp_path / "out",
    ]
    assert run(*command).status == 0
    (file,) = (tmp_path / "out" / "pairs").iterdir()
    rows = read_records(file)
    assert [(row["paraphrase"], row["source_kind"]) for row in rows] == [
        (f"Well, {row['original']}", kind) for row in rows
    ]
    assert len({(row["author"], row["split"]) for row in rows}) == len(
        {row["author"] for row in rows}
    )
    assert "Of 6 paraphrases, 4 were" in (tmp_path / "out" / "README.md").read_text()
    assert parquet.read_schema(file).metadata == {b"penname_format": b"1"}
    assert "already holds" in run(*command).err


def test_a_dataset_from_a_later_release_is_refused(tmp_path):
    parquet.write_table(
        pyarrow.table({"text": ["a"]}, metadata={"penname_format": "2"}), tmp_path / "a.parquet"
    )
    assert "Upgrade" in next(read_rows([tmp_path / "a.parquet"])).error


def test_one_command_goes_from_authors_to_table_1(run, authors, tiny_bart, tmp_path, monkeypatch):
    monkeypatch.setattr("penname.training.generators._VALIDATION_UNITS", 4)
    options = [
        "--texts",
        2,
        "--tokens",
        5,
        200,
        "--model",
        tiny_bart,
        "--minutes",
        0.01,
        "--samples",
        2,
    ]
    done = run(
        "experiment",
        "table1",
        "table10",
        "--build",
        "--data",
        authors,
        *options,
        "-o",
        tmp_path / "out",
    )
    assert done.status == 0, done.err
    table = json.loads((tmp_path / "out" / "table1.json").read_text())
    assert {row["method"] for row in table["rows"]} >= {"untargeted", "targeted by embedding"}
    assert all(
        row["bleu"]["low"] <= row["bleu"]["value"] <= row["bleu"]["high"] for row in table["rows"]
    )
    assert table["signature"]["model"] == str(tmp_path / "out" / "inverter")
    assert "| test | 2 | 1 |" in (tmp_path / "out" / "table10.md").read_text()


def test_the_other_experiments_run_on_a_table_of_pairs(run, jsonl, tmp_path):
    texts = [
        "The shop was shut when we got there at noon.",
        "We drove back home in the dark and the rain.",
    ]
    texts += [
        "Nobody told me that the meeting had been moved.",
        "It took three hours to mend the broken door.",
    ]
    rows = [
        {"original": text, "paraphrase": f"In fact, {text.lower()}", "author": "ab"[n // 2]}
        | {
            "source_kind": "human" if n else "machine",
            "generator": "gpt-4" if n else "human",
            "text": f"{text} " * 5,
        }
        for n, text in enumerate(texts)
    ]
    names = [
        "table2",
        "table4",
        "table5",
        "table7",
        "targeted-style",
        "detection-curves",
        "uid-question",
    ]
    done = run(
        "experiment",
        *names,
        "--data",
        jsonl(rows),
        "--size",
        2,
        "--samples",
        1,
        "-o",
        tmp_path / "out",
    )
    assert done.status == 0, done.err
    found = json.loads((tmp_path / "out" / "table4.json").read_text())["rows"]
    assert found[0] | {"EER": found[0]["EER"]["value"]} == {"method": "paraphrase", "EER": 0}
    assert {file.stem for file in (tmp_path / "out").glob("*.png")} == {
        "targeted-style",
        "detection-curves",
    }


def test_token_prediction_beats_guessing(run, jsonl, tmp_path):
    pairs = jsonl([{"original": HUMAN, "paraphrase": PARAPHRASE}])
    run("experiment", "table3", "--data", pairs, "-o", tmp_path / "out")
    changed, copied = json.loads((tmp_path / "out" / "table3.json").read_text())["rows"]
    assert min(changed["F1"]["value"], copied["F1"]["value"]) > 0.7


def test_error_rates_and_intervals():
    assert equal_error_rate([0, 0, 1, 1], [1, 3, 2, 4]) == 0.5
    assert estimate([0, 1] * 200)[:3] == pytest.approx((0.5, 0.45, 0.55), abs=0.01)
