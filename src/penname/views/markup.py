"""Results as HTML. Jinja escapes every value, so a user's text is never markup."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from penname.text.diffs import diff_pieces
from penname.text.edits import Edit
from penname.views import phrases

# Where it starts and ends, its CSS class, and what it means.
Mark = tuple[int, int, str, str]


def view(name: str, text: str, result: Any) -> Markup:
    """`name` is a verb's. `text` is what the result's offsets refer to."""
    return Markup(render(f"{name}.html", text=text, result=result))


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def marked(text: str, marks: Iterable[Mark]) -> Markup:
    """Where two marks overlap, the earlier one keeps the overlap."""

    def pieces() -> Iterator[str]:
        done = 0
        for start, end, kind, title in sorted(marks):
            if (start := max(start, done)) < end:
                yield text[done:start]
                yield Markup('<mark class="{}" title="{}">{}</mark>').format(
                    kind, title, text[start:end]
                )
                done = end
        yield text[done:]

    return Markup().join(pieces())


def changed(before: str, after: str) -> tuple[Markup, Markup]:
    """Each wording with the words that the other lacks marked."""
    pieces = list(diff_pieces(before, [Edit(0, len(before), after)]))

    def side(own: str, tag: Markup) -> Markup:
        shown = ((kind, words) for kind, words in pieces if kind in ("same", own))
        return Markup().join(tag.format(words) if kind == own else words for kind, words in shown)

    return side("lost", Markup("<del>{}</del>")), side("new", Markup("<ins>{}</ins>"))


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("penname.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.globals.update(marked=marked, say=phrases)
    return environment
