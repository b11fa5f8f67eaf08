# Your settings. config/README.md describes every key.
preset: laptop
skip: []
