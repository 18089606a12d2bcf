"""Kinds of law, their discovery and proof, and counting."""
