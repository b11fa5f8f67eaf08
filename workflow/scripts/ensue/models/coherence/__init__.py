"""Ensue's own measure of coherence, which is learnt from damaged and undamaged text."""

ENCODER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
# The folder of another encoder holds its own heads under this name, which counts among a model's files.
HEADS_FILE = "coherence_config.json"
