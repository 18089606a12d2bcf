"""Whole programs that a judge can run."""
