"""Classic games on piles that a theorem solves at any size."""
