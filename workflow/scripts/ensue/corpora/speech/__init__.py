"""From captions to sentences: removing what a transcript holds besides speech."""
