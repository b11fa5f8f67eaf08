"""Causal language models, on this machine or behind a server, and the questions that are put to them."""
