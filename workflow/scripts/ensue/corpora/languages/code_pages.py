"""The code page in which Windows saves a language's text, unless it is told to use Unicode."""

from ensue.corpora.languages import primary_language, two_letter_code
from ensue.corpora.languages.data import likely_script

# The standard code for text whose language is not known.
UNDETERMINED = "und"
_BY_SCRIPT = {
    "Latn": 1252,
    "Cyrl": 1251,
    "Grek": 1253,
    "Hebr": 1255,
    "Arab": 1256,
    "Thai": 874,
    "Jpan": 932,
    "Hans": 936,
    "Kore": 949,
    "Hant": 950,
}
# Languages in the Latin script for which Windows has another page than the Western one.
_LATIN = {
    **dict.fromkeys(["bs", "cnr", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr", "tk"], 1250),
    **dict.fromkeys(["az", "crh", "gag", "tr", "uz"], 1254),
    **dict.fromkeys(["et", "lt", "ltg", "lv"], 1257),
    "vi": 1258,
}
# The code pages of these languages' scripts lack some of their letters, and their older files use code pages
# that Windows does not have.
_UNICODE_ONLY = ("eo", "ha", "ig", "kk", "ku", "mi", "mt", "ps", "se", "tg", "yo")


def code_page(language: str) -> int | None:
    code = two_letter_code(language) or primary_language(language)
    if code in ("", UNDETERMINED) or code in _UNICODE_ONLY:
        return None
    script = likely_script(language)
    if script == "Latn" and code in _LATIN:
        return _LATIN[code]
    return _BY_SCRIPT.get(script)
