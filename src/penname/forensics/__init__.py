"""Judging a text: how it reads to a model, who wrote it, and where it came from."""
