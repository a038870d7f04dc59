import penname
from penname.obfuscation.details import details, redactions


def test_the_writer_ranks_first_among_strangers_and_another_does_not(authors, unsigned):
    own, other = (penname.audit(unsigned, authors[name]) for name in ("ashby", "bex"))
    assert (own.rank, own.crowd, other.rank > 10) == (1, 100, True)
    assert "eight colleagues" in own.cautions[0]
    assert own.giveaways
    assert all(g.signed and all(span.of(unsigned) for span in g.spans) for g in own.giveaways)


def test_a_crowd_of_colleagues_leaves_out_the_writers_own_files(authors, unsigned):
    own, other = (penname.audit(unsigned, authors[n], crowd=authors) for n in ("ashby", "bex"))
    assert (own.rank, own.crowd, other.rank > 1) == (1, 3, True)


def test_too_little_text_gets_no_rank(authors):
    result = penname.audit("My sister works at Acme.", authors["ashby"])
    assert (result.rank, "5 words" in result.reason, len(result.details)) == (None, True, 2)


def test_details_are_found_and_redacted():
    text = (
        "On 12 May I met Ms Smith in Leeds. Write to a@b.example or ring 0113 496 0000, Smith said."
    )
    assert [kind for *_, kind in details(text)] == [
        "date",
        "name",
        "place",
        "email",
        "phone",
        "name",
    ]
    redacted = penname.audit(text, [], redact=True).redacted
    assert not any(word in redacted for word in ("May", "Smith", "Leeds", "@", "496"))
    assert penname.audit(redacted, []).details == ()


def test_a_kept_term_is_not_redacted_but_a_longer_name_around_it_is():
    text = "I told my supervisor that John Smith had gone."
    edits = redactions(text, ["supervisor", "Smith"])
    assert penname.apply_edits(text, edits) == "I told my supervisor that [name 1] had gone."


def test_the_command_gives_the_contracts_fields_and_never_says_anonymous(run, examples):
    question = [examples / "unsigned.txt", "--me", examples / "authors" / "ashby.txt"]
    assert {"rank", "crowd", "giveaways"} <= set(run("audit", *question, "--json").rows[0])
    shown = run("audit", *question).out
    assert ("You rank 1 of 100" in shown, "anonymous" in shown.lower()) == (True, False)


def test_obfuscate_ends_with_ranks_that_it_did_not_optimise(run, examples):
    me = examples / "authors" / "ashby.txt"
    summary = run("obfuscate", examples / "unsigned.txt", "--me", me, "--candidates", 1).err
    assert ("by neural style: " in summary, "n-grams" in summary) == (True, False)
