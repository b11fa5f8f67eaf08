"""Keeping translated talks out: their coherence is partly the translator's."""

from ensue.corpora.languages import same_language
from ensue.corpora.reading import Reading

TRANSLATION = "translated track (the option translations keeps these)"


def is_wanted(language: str, spoken: str, reading: Reading) -> bool:
    """Tell whether to read a track in `language` of talks given in `spoken`, and count it if not."""
    if not same_language(language, reading.language):
        reading.drops[f"track in another language ({language})"] += 1
        return False
    if same_language(language, spoken):
        return True
    if reading.options.get("translations"):
        reading.facts["translations"] = f"includes talks translated from '{spoken}'"
        return True
    reading.drops[TRANSLATION] += 1
    return False
