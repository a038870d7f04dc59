"""Telling human text from machine-written and paraphrased text."""
