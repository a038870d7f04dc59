"""File formats: their text, and for some the way back."""
