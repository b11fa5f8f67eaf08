"""Finding test items in a corpus: text is folded, each item gets a fingerprint, and the corpus streams by."""
