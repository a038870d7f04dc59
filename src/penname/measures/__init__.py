"""Pure functions that score text."""
