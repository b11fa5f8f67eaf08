"""The tables and the figure of written endings."""
