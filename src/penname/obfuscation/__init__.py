"""Hiding an author: proposers, guards, an objective and a search."""
