"""The tables of the human evaluations."""
