"""The edits that need no model."""

import pytest

from penname.obfuscation.equivalents import EQUIVALENTS, equivalent_wordings
from penname.obfuscation.surface import surface_wordings


def wordings(text):
    listed = (wording for some in EQUIVALENTS for wording in equivalent_wordings(text, some.name))
    return [*surface_wordings(text), *listed]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("I didn't see it.", "I did not see it."),
        ("We liked the colour.", "We liked the color."),
        ("It rained... we left.", "It rained. We left."),
        ("We waited an hour and he came.", "We waited an hour, and he came."),
        ("She was buying a huge van.", "She was purchasing a huge van."),
        ("She has a huge van.", "She has an enormous van."),
    ],
)
def test_a_safe_edit_is_offered(text, wanted):
    assert wanted in wordings(text)


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Isn't it late?", "Is not it"),
        ("Then my sister and I left.", "sister, and"),
        ("The field is wide; one part is law.", "wide, one"),
        ("It lowers the purchase price.", "buy"),
        ("They help, such as by paying.", "like by"),
        ("You made a lot of progress.", "many"),
        ("We reached there at noon.", "at there"),
        ("I know it is ;0) late.", ", 0)"),
    ],
)
def test_a_slip_is_not_offered(text, unwanted):
    assert not any(unwanted in wording for wording in wordings(text))
