"""Undoing a paraphrase: sampling, then choosing."""
