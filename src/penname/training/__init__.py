"""Cleaning real paraphrase pairs, and one trainer for every shipped model."""
