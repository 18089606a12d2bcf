"""A game of which nothing is known: its small positions, its tables and laws, and guesses."""
