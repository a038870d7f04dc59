"""The two papers' tables and figures, on any data."""
