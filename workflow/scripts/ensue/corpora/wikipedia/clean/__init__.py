"""The `clean` extractor: wikitext to whole sentences, with a gap wherever text was lost."""
