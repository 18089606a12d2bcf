"""Games on graphs, and the files that graphs come in."""
