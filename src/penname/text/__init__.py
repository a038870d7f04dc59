"""Documents, spans, edits, windows and files."""
