"""One scorer per file, and their training."""
