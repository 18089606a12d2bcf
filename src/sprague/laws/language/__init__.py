"""The formulas in which claims and laws are written: reading, evaluating and printing."""
