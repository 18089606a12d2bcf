"""Many games at once, and their store."""
