"""Moved to specs.py."""

from ensue.records.specs import Prompted

__all__ = ["Prompted"]
