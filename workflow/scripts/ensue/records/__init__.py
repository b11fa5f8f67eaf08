"""The things that pass between rules, and their files."""
