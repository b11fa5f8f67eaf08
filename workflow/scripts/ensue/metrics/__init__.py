"""Scores and intervals, computed from saved predictions."""
