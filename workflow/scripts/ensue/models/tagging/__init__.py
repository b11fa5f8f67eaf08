"""Part-of-speech and named-entity taggers, one kind to a file."""
