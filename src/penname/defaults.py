"""Default settings that the command line shows. Nothing here imports a heavy library."""

from typing import Any, Final

GENERATOR_BASE = "facebook/bart-base@aadd2ab0ae0c8268c7c9693540e9904811f36177"
SCORER = "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e"
ENTAILMENT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
STYLE_BASE = "distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b"
SENTENCES = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
OBSERVER = "distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa"
MASKED = "distilbert/distilbert-base-uncased@12040accade4e8a0f71eabdb258fecc2e7e948be"
FILLER = "google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4"

# The inversion paper's models, and its table 12. A batch of 64 is 16 on each of its four GPUs.
PAPER: dict[str, dict[str, Any]] = {
    "inverter": {
        "base": "mistralai/Mistral-7B-Instruct-v0.3",
        "style": "rrivera1849/LUAR-MUD",
        "rank": 32,
        "alpha": 64,
        "dropout": 0.1,
        "batch_size": 16,
        "learning_rate": 2e-5,
        "steps": 6400,
        "minutes": 6000,
    },
    "detector": {"base": "FacebookAI/roberta-large"},
    "dataset": {
        "paraphraser": [
            "mistralai/Mistral-7B-Instruct-v0.3",
            "microsoft/Phi-3-mini-4k-instruct",
            "meta-llama/Llama-3.1-8B-Instruct",
        ],
        "topic": ["politics", "PoliticalDiscussion"],
        "style": "rrivera1849/LUAR-MUD",
        "meaning": "sentence-transformers/all-mpnet-base-v2",
    },
    "experiment": {
        "style": "rrivera1849/LUAR-CRUD",
        "meaning": "sentence-transformers/all-mpnet-base-v2",
    },
}

# Adapters that ship in the package.
INVERTER = "inverter"
REWRITER = "rewriter"
STYLE = "style"
DETECTOR = "detector"

ATTRIBUTOR = "fused"

INVERSIONS = 100
TARGETING: Final = "embedding"
MOST_STRENGTH = 2
MOST_SAMPLES = 1000
OBFUSCATOR: Final = "search"
CANDIDATES = 4
DISGUISE = 0.5
DIVERSITY = 0.7
