"""Which datasets exist under a configuration, and the jobs that make them."""
