"""Datasets for use outside Ensue."""
