"""Lifts a Python rule into a description, by running it on symbolic piles."""
