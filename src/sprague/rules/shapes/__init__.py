"""Structures that have an engine of their own, recognised in a rule's families of moves."""
