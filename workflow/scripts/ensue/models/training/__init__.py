"""How models learn: the training loop, its optimiser and losses, and linear heads."""
