"""Pretrained encoders: their tokens, their states, and the features that frozen ones give."""
