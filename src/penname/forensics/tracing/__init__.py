"""Finding the passages of a text that came from a source."""
