"""Ensue's own measure of coherence, which is learnt from damaged and undamaged text."""
