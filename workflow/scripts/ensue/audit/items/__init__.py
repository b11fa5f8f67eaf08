"""What is wrong with each item of a dataset."""
