"""One algorithm a file, each with its argument for correctness at the top."""
