"""What a dataset gives away without its context, and how much of a score rests on that."""
