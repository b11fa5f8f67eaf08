"""From documents to coherence pairs."""
