"""Recognising Story Cloze and ROCStories by their text, which their terms forbid passing on."""
