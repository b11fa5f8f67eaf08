"""Scorers, taggers and generators."""
