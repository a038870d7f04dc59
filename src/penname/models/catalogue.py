"""The default models, who uses each, and what its files must hash to."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from penname import defaults
from penname.models.hub import FILES, Source


class Entry(NamedTuple):
    source: Source
    megabytes: int
    verbs: list[str]
    sha256: str

    def matches(self, folder: Path) -> bool:
        return folder_hash(folder) == self.sha256


def folder_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in sorted({file.name for pattern in FILES for file in folder.glob(pattern)}):
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                digest.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _entry(setting: str, megabytes: int, verbs: str, sha256: str) -> Entry:
    return Entry(Source.parse(setting), megabytes, verbs.split(), sha256)


CATALOGUE = (
    _entry(
        defaults.GENERATOR_BASE,
        560,
        "obfuscate invert attribute trace detect research",
        "2b7b1376ae1eaa12f423dd72377f621f6344a552048454ded034f4ec780c5608",
    ),
    _entry(
        defaults.ENTAILMENT,
        378,
        "obfuscate invert research",
        "3d2262a2b411cb15b1838f8eefd53d5950c70fe22d753d486edf1a1f1dda6f76",
    ),
    _entry(
        defaults.OBSERVER,
        356,
        "obfuscate research",
        "f48241216ce7f3a71bce98b65f2bd12d1a3bfa7de1e27d0bb44b913ead98209c",
    ),
    _entry(
        defaults.STYLE_BASE,
        334,
        "obfuscate audit invert attribute trace detect",
        "d0825f93452c6edd6b88bed4ae154b647388b508ed29288d5983144b19c10a1e",
    ),
    _entry(
        defaults.SENTENCES,
        92,
        "obfuscate audit invert attribute trace",
        "649667b77ff3c1a14927b6ff5e24d63ba976537eece061fad3b64be178956432",
    ),
    _entry(
        defaults.SCORER,
        551,
        "detect uid research",
        "afc85d88a56747aefbd8d616e6266e890978527c48cac190e628b3a929f33659",
    ),
    _entry(
        defaults.MASKED,
        269,
        "obfuscate research",
        "79f53dedaa84542069689717fb29b5cbb115b153862322b04ff1b595dcf6960b",
    ),
    _entry(
        defaults.FILLER,
        244,
        "research",
        "f7777b2638204f7052ee7960e86194b6d7b4781fde50f48f2904e80b58fb647f",
    ),
)
