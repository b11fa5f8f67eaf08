"""Faster forms of single operations."""
