"""The battery of order tests: each document of a corpus against damaged copies of it."""
