"""Where the weights and statistics that ship in the package lie."""

from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")
