"""First-order arithmetic on automata that read digits. It knows nothing of games."""
