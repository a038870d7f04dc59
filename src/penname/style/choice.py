"""A style encoder by name."""

from collections.abc import Sequence

from penname.models.adapters import adapter_folder
from penname.style.delta import Delta
from penname.style.function_words import FUNCTION_WORDS
from penname.style.interface import StyleEncoder
from penname.style.luar import Luar
from penname.style.neural import PassageMean, load_style_network
from penname.style.weighted_grams import character_encoder, learnt_encoder


def style_encoder(
    setting: str, corpus: Sequence[Sequence[str]], device: str = "auto"
) -> StyleEncoder:
    """A classical encoder's name, one of our adapters, or else LUAR's hub name or folder.

    The word-frequency encoders take their norms from `corpus`, which is sets of passages.
    """
    match setting:
        case "characters":
            return character_encoder()
        case "grams":
            return learnt_encoder()
        case "function-words":
            return Delta(corpus, "cosine", FUNCTION_WORDS)
        case "burrows-delta":
            return Delta(corpus, "cityblock")
        case "cosine-delta":
            return Delta(corpus, "cosine")
    if adapter_folder(setting):
        return PassageMean(load_style_network(setting, device).encode)
    return Luar(setting, device)
