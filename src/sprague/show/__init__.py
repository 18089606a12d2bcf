"""Answers and tables as text, JSON and files."""
