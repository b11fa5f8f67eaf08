"""Sequence-to-sequence models, which write endings and translate stories."""
