"""From story files to train, dev and test sets."""
