"""Ensue measures whether language models can tell what follows."""
