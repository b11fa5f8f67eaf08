"""The configuration, the presets and the study files, read and checked."""
