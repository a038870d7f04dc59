"""Boiling WordNet's database down to its synsets of two or more, and its irregular forms."""

import lzma
import re
from pathlib import Path

from penname.obfuscation.wordnet import FILE, PARTS
from penname.text.atomic import replacing


def build_wordnet(database: Path, out: Path) -> None:
    lines = set()
    for part in PARTS:
        for line in (database / f"data.{part}").read_text("ascii").splitlines():
            # The licence comes first, indented.
            if not line.startswith(" "):
                _, _, _, count, *fields = line.split()
                words = [re.sub(r"\(\w+\)$", "", word) for word in fields[: 2 * int(count, 16) : 2]]
                # Only single words are ever looked up.
                if len(words) > 1 and any(word.isalpha() for word in words):
                    lines.add(f"= {part} {' '.join(words)}")
        irregular = (database / f"{part}.exc").read_text("ascii").splitlines()
        lines |= {f"> {part} {line}" for line in irregular}
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / FILE) as scratch:
        table = "\n".join(["# penname synonyms, format 1", *sorted(lines)])
        scratch.write_bytes(lzma.compress(table.encode()))
