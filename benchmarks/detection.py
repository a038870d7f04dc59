"""How far the detector reaches beyond what it learnt from.

python benchmarks/detection.py DATA unseen|formal|published [--queries N]
"""

from common import drawn, main, rows
from sklearn.metrics import roc_auc_score

import penname
from penname.forensics.detection.detecting import judged
from penname.forensics.detection.reading import Reading
from penname.training.origins import samples_of


def auroc(humans, others):
    return roc_auc_score([0] * len(humans) + [1] * len(others), [*humans, *others])


def flagged(results):
    count = sum(result.verdict in ("machine", "paraphrased") for result in results)
    return f"{count} of {len(results)}"


def unseen(data, queries):
    """Training and calibration left out the genre cmv and the generator palm."""
    genre = [row for row in rows(data, "machine/theseus", domain="cmv") if row["split"] != "train"]
    humans = rows(data, "machine/theseus", domain="cmv", generator="human")
    palm = rows(data, "machine/theseus", domain="cmv", generator="palm")
    others = [row for row in genre if row["generator"] not in ("human", "palm")]
    people, both, only_genre = (
        [penname.detect(samples_of(row)[0].text) for row in drawn(some, (queries or 50) * times)]
        for some, times in ((humans, 2), (palm, 1), (others, 1))
    )
    print(f"human texts of the unseen genre flagged: {flagged(people)}")
    for name, results in (("unseen generator", both), ("seen generators", only_genre)):
        print(f"{name}: AUROC {auroc(*([r.machine for r in x] for x in (people, results))):.3f}")


def formal(data, queries):
    """The Reuters articles that the detector learnt from are left out."""
    for name in ("lineup/essays", "authors/state_union", "authors/reuters_c50"):
        learnt = {row["original"][:80] for row in rows(data, "pairs/raidar_human", split="train")}
        fresh = [row["text"] for row in rows(data, name) if row["text"][:80] not in learnt]
        print(f"{name}: {flagged([*map(penname.detect, drawn(fresh, queries or 40))])} flagged")


def published(data, queries):
    """Our methods beside the published scores of the same texts."""
    texts = drawn(rows(data, "lineup/machine"), queries or 200)
    theirs = {
        name: score
        for row in rows(data, "reference/fastdetect_scores")
        if row["method"].startswith("sampling_discrepancy")
        for side in ("human", "machine")
        for name, score in zip(row[f"{side}_id"], row[f"{side}_score"], strict=True)
    }
    texts = [row for row in texts if row["id"] in theirs]
    truth = [row["generator"] != "human" for row in texts]
    scores = {"Fast-DetectGPT with GPT-J, published": [theirs[row["id"]] for row in texts]}
    readings = [Reading(row["text"]) for row in texts]
    for method in ("fused", "classifier", "fast-detectgpt", "burstiness", "uid"):
        scores[method] = [judged(reading, method).machine for reading in readings]
    for name, values in scores.items():
        print(f"{name}: AUROC {roc_auc_score(truth, values):.3f} on {len(texts)} texts")


if __name__ == "__main__":
    main(__doc__, unseen, formal, published)
