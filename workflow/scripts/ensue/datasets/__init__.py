"""From what the readers give to train, dev and test items."""
