# Your settings. docs/reference/settings.md describes every key.
preset: laptop
skip: []
