import pytest

from penname import defaults
from penname.models.entailment import load_entailment
from penname.models.generator import load_generator
from penname.obfuscation.changes import split_changes
from penname.obfuscation.guards import GUARDS
from penname.obfuscation.meaning import BothWays, RoundTrip
from penname.text.document import Document
from penname.text.passages import passages


def refusals(before, after):
    (passage,) = passages(Document.plain(before), 400)
    return [name for name, guard in GUARDS.items() if not guard(passage, after)]


@pytest.mark.parametrize(
    ("guard", "before", "after"),
    [
        ("number", "It cost $1,200 in all.", "It cost $1,250 in all."),
        ("number", "It cost $40 in all.", "It cost £40 in all."),
        ("number", "It rose from 10 to 25.", "It rose from 25 to 10."),
        ("number", "It was -4 outside.", "It was 4 outside."),
        ("number", "We met at 9 pm there.", "We met at 9 am there."),
        ("number", "I asked him three times.", "I asked him four times."),
        ("name", "Then Anna paid Boris.", "Then Boris paid Anna."),
        ("name", "Okonkwo signed the form.", "Someone signed the form."),
        ("name", "We met on Monday.", "We met on Sunday."),
        ("name", "We took plan B then.", "We took plan C then."),
        ("term", "i gave it to priyanka today.", "I gave it to someone today."),
        ("quotation", 'He said "go home now" to us.', 'He said "go away now" to us.'),
        ("quotation", "He told us to go home.", 'He told us to "go home".'),
        ("quotation", "Look at http://a.example/cat now.", "Look at http://a.example/dog now."),
        ("negation", "I wouldn't sign it.", "I would sign it."),
        ("negation", "i didnt sign it.", "I did sign it."),
        ("person", "Then she signed the form.", "Then he signed the form."),
        ("certainty", "I think he took it away.", "I know he took it away."),
        ("certainty", "He took the money?", "He took the money."),
        ("name", "It was made in the US then.", "It was made in the us then."),
        ("logic", "You can go if he signs.", "You can go when he signs."),
        ("logic", "He should pay the fee.", "He must pay the fee."),
        ("logic", "I heard he was fired.", "I learned he was fired."),
        ("name", "They set up ESSENCE there.", "They set up essence there."),
        ("logic", "Come to my place for tea.", "Come to my spot for tea."),
        ("thing", "It was in my room then.", "It was in my bedroom then."),
        ("thing", "We found the mistakes there.", "We found the mistake there."),
        (
            "list",
            "We sell tea, black and green; and jam.",
            "We sell tea, black and green, and jam.",
        ),
        ("substitution", "My hands are sticky now.", "My fingers are sticky now."),
        ("substitution", "The fire door was shut.", "The fire alarm was shut."),
        ("substitution", "It lay behind the shed.", "It lay under the shed."),
        ("substitution", "He took my money.", "He took the money."),
        ("substitution", "He signed the form.", "He signed the form again."),
        ("oddity", "I doubt that I will.", "I doubt that I'll."),
        ("oddity", "Yes, it is.", "Yes, it's."),
        ("logic", "It was a good pick.", "It was an excellent pick."),
        ("logic", "It hit shops, including ours.", "It hit shops, such as ours."),
        ("thing", "It is new technology here.", "It is new technologies here."),
        ("aside", "It was bad — very bad — for us.", "It was bad, very bad — for us."),
        ("oddity", "It was shut (as usual).", "It was shut (as usual)"),
        ("substitution", "It is the best beer in town.", "It is the best beer in the area."),
        ("logic", "I can see Kevin then.", "I can watch Kevin then."),
        ("substitution", "It does the job for us.", "It does the job well for us."),
        ("logic", "Oh yeah right, he paid.", "Oh yes right, he paid."),
        ("tense", "They have already started to pay.", "They have already began to pay."),
        ("tense", "They started to pay.", "They begun to pay."),
        ("repetition", "It was big and heavy.", "It was big and big."),
        ("oddity", "It was a bad day.", "It was a BAD day."),
        ("oddity", "It was a bad day.", "It was a bad\u200b day."),
        ("oddity", "It was about 5° warmer.", "It was about 5 warmer."),
        ("length", "The door was shut and the lights were off.", "The door was shut."),
    ],
)
def test_a_changed_fact_is_refused(guard, before, after):
    assert guard in refusals(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("I bought 5 apples from Anna's stall.", "I purchased five apples from Anna's stall."),
        ("i dont think monday works for us.", "I don't believe Monday works for us."),
        ("It was a HUGE mess in the warehose.", "It was a huge mess in the warehouse."),
    ],
)
def test_a_change_of_style_alone_passes(before, after):
    assert refusals(before, after) == []


def test_meaning_must_hold_in_both_directions():
    original = "The manager locked the door and went home."
    wordings = [
        "The manager locked the door and then headed home.",
        "The manager locked the door.",
        "The manager locked the door, stole the key and went home.",
        "The manager opened the door and went home.",
    ]
    same_meaning = BothWays(load_entailment(defaults.ENTAILMENT, "auto"))
    assert same_meaning([(original, w) for w in wordings]) == [True, False, False, False]


def test_the_round_trip_blames_the_edit_that_lost_the_meaning():
    old = "I bought a new lock yesterday because the fire door was broken."
    new = "I purchased a new lock yesterday because the fire alarm was broken."
    round_trip = RoundTrip(*(load_generator(name, "auto") for name in ("rewriter", "inverter")))
    ((synonym, near_miss),) = round_trip([(old, split_changes(old, new))])
    assert synonym < 1 < near_miss
