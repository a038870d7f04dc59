"""Obfuscation against attackers who know the tool, and the settings of the UID methods.

python benchmarks/disguise.py DATA attacks|floor|settings|uid|penalty|sentences [--queries N]

`attacks` and `floor` are for `lineup/`. The others tune settings, so give them the practice data.
"""

import numpy as np
from common import drawn, grouped, main, rows
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

import penname
from penname.obfuscation.recipes import uid_paraphrase
from penname.style.choice import style_encoder
from penname.style.function_words import FUNCTION_WORDS
from penname.style.interface import passages_of
from penname.text.facts import names
from penname.text.words import TERM, bare, common_words


def line_up(data, size):
    known = grouped(rows(data, "lineup/known"), "author", "text")
    pairs = grouped(rows(data, "lineup/pairs"), "author")
    authors = sorted(known)[:size]
    sides = (
        {a: [p[side] for p in pairs[a]] for a in authors} for side in ("original", "paraphrase")
    )
    return {author: known[author] for author in authors}, *sides


def reworded(posts, known=None, **options):
    """The writer holds every other one of the attacker's texts."""
    return {
        author: [
            penname.obfuscate(t, me=known[author][::2] if known else (), **options).text
            for t in texts
        ]
        for author, texts in posts.items()
    }


def ranks(known, posts, method="characters"):
    lineup = penname.Lineup(known, method=method)
    return np.array([1 + [*lineup.attribute(posts[a]).scores].index(a) for a in posts])


def recognised(ours, originals):
    """The AUROC of a classifier that has seen other authors' posts before and after."""
    cases = [(a, t, side is ours) for side in (ours, originals) for a in side for t in side[a]]
    authors, texts, labels = zip(*cases, strict=True)
    vectors = style_encoder("characters", []).embed([*map(passages_of, texts)])
    vectors = vectors[:, np.unique(vectors.indices)]
    folds = {"groups": authors, "cv": GroupKFold(4), "scoring": "roc_auc"}
    return cross_val_score(LogisticRegression(alpha=0.1), vectors, labels, **folds).mean()


def attacks(data, queries):
    known, originals, paraphrases = line_up(data, queries or 24)
    versions = {"LLM paraphrase": paraphrases, "ours": reworded(originals, known)}
    versions["ours without --me"] = reworded(originals)
    disguised = reworded(known)
    print(f"original: top-1 of {len(known)}, plain {np.mean(ranks(known, originals) == 1):.2f}")
    for name, posts in versions.items():
        undone = {
            a: [s for t in posts[a] for s in penname.invert(t, 2, entailment=None).samples]
            for a in posts
        }
        top = {
            "plain": ranks(known, posts) == 1,
            "inverts first": ranks(known, undone) == 1,
            "obfuscates the known texts": ranks(disguised, posts) == 1,
            "least likely": ranks(known, posts) == len(known),
            "neural": ranks(known, posts, "style") == 1,
        }
        print(f"{name}:", *(f"{attack} {hits.mean():.2f};" for attack, hits in top.items()), end="")
        print(f" recognised with AUROC {recognised(posts, originals):.2f}", flush=True)


def floor(data, queries):
    """How often the words that no faithful rewrite can lose find the author by themselves."""
    known, originals, paraphrases = line_up(data, queries or 100)

    def named(original, paraphrase):
        """Names, and the unusual terms that the LLM kept too."""
        terms = {word for word in TERM.findall(paraphrase) if bare(word) not in common_words()}
        return terms.union(names(original)).__contains__

    def content(*_):
        return lambda word: word.lower() not in FUNCTION_WORDS

    versions = {"original": originals, "LLM paraphrase": paraphrases}
    for name, kept in (("content words alone", content), ("names and terms alone", named)):
        versions[name] = {
            author: [
                " ".join(filter(kept(text, other), TERM.findall(text))) or "."
                for text, other in zip(texts, paraphrases[author], strict=True)
            ]
            for author, texts in originals.items()
        }
    for name, posts in versions.items():
        print(f"{name}: top-1 of {len(known)}, {np.mean(ranks(known, posts) == 1):.2f}")


def settings(data, queries):
    """What each option buys among all 100, and what the search adds to an LLM's paraphrase."""
    known, _, _ = line_up(data, 100)
    _, originals, paraphrases = line_up(data, queries or 30)
    lineups = {method: penname.Lineup(known, method=method) for method in ("characters", "style")}

    def show(name, posts):
        print(f"{name}:", end="")
        for method, lineup in lineups.items():
            found = {author: lineup.attribute(posts[author]).scores for author in posts}
            first = np.mean([next(iter(scores)) == author for author, scores in found.items()])
            lead = np.mean([scores[author] for author, scores in found.items()])
            print(f" by {method}, top-1 {first:.2f} and lead {lead:.2f};", end="")
        print(flush=True)

    show("original", originals)
    show("LLM paraphrase", paraphrases)
    show("LLM paraphrase, then ours", reworded(paraphrases, known, seed=0))
    for options in ({}, {"redact": True}, {"strength": 0}, {"strength": 1}):
        show(f"ours {options}", reworded(originals, known, seed=0, **options))


def uid(data, queries):
    """The author's lead over the other 99, in standard deviations, with and without UID."""
    known, _, _ = line_up(data, 100)
    posts = {author: texts[:2] for author, texts in line_up(data, queries or 12)[1].items()}
    lineup, leads = penname.Lineup(known, method="characters"), []
    for method in ("search", "search-uid"):
        ours = reworded(posts, known, method=method, seed=0)
        leads.append([lineup.attribute(ours[author]).scores[author] for author in ours])
    error = np.diff(leads, axis=0).std() / len(posts) ** 0.5
    print(f"without and with UID: {np.mean(leads, axis=1).round(2)}, standard error {error:.2f}")


def penalty(data, queries):
    """Diverse beam search's penalty: how many alternates are usable, and how far UID moves."""
    posts = [row["original"] for row in drawn(rows(data, "lineup/pairs"), queries or 5)]
    for value in (0.2, 0.7, 1.5, 3.0):
        scores = []
        for post in posts:
            result = penname.obfuscate(post, method=uid_paraphrase(penalty=value))
            draft, *others = result.alternates
            near = {other for other in others if other.similarity >= 0.85}
            moved = max((abs(other.variance - draft.variance) for other in near), default=0)
            scores.append([len(near), moved, len(result.unsafe)])
        print(
            f"penalty {value}: usable, variance moved, unsafe edits {np.mean(scores, 0).round(2)}"
        )


def sentences(data, queries):
    """Rewritten passages from letters, reviews, reports and posts, to be read and counted."""
    kinds = ("PersonalCommunication", "ProductReview", "GovernmentPublic")
    genres = {kind: rows(data, "pairs/l2r", domain=kind, split="test") for kind in kinds}
    for kind, some in (genres | {"posts": rows(data, "lineup/pairs")}).items():
        left = (queries or 100) // 4
        for text in drawn(sorted({row["original"] for row in some}, reverse=True), None):
            edits = [edit for edit in penname.obfuscate(text).edits if edit.reason == "reworded"]
            for edit in edits[:left]:
                print(f"{kind}\n- {text[edit.start : edit.end]}\n+ {edit.replacement}", flush=True)
            if (left := left - len(edits)) <= 0:
                break


if __name__ == "__main__":
    main(__doc__, attacks, floor, settings, uid, penalty, sentences)
