"""The markup of wikis that are shown in several scripts or regional forms, such as Chinese and Serbian."""

import re

from ensue.corpora.wikipedia.clean.marks import NOTHING

_MARKUP = re.compile(r"-\{(?!\{)((?:(?!-\{|\}-).){0,2000})\}-", re.DOTALL)
_FLAGS = re.compile(r"\s*([A-Z-](?:;[A-Z-])*|[a-z]{2,3}-[a-z;-]+)\s*\|")
_CODE = r"\s*[a-z]{2,3}(?:-[A-Za-z]+)*\s*"
_VARIANT = re.compile(rf"(?:^|;)(?:[^;:=]*=>)?({_CODE}):(.*?)(?=;{_CODE}:|;[^;:=]*=>|;?\s*\Z)", re.DOTALL)
# These flags set a rule or the title, and print nothing.
_SILENT = set("HT-")
_SAME_SCRIPT = {
    "Hans": ("zh-hans", "zh-cn", "zh-sg", "zh-my"),
    "Hant": ("zh-hant", "zh-tw", "zh-hk", "zh-mo"),
    "Cyrl": ("sr-ec", "sr-cyrl"),
    "Latn": ("sr-el", "sr-latn"),
}


def choose_variants(wikitext: str, script: str) -> str:
    """Of `-{zh-hans:软件; zh-hant:軟體}-`, keep the form in this script, or else the first."""

    def chosen(markup: re.Match[str]) -> str:
        flags = _FLAGS.match(markup[1])
        flagged = set(flags[1].split(";")) if flags else set()
        text = markup[1][flags.end() if flags else 0 :]
        if flagged & _SILENT:
            return NOTHING
        forms = {code.strip().lower(): form.strip() for code, form in _VARIANT.findall(text)}
        if forms and "R" not in flagged:
            text = next(forms[code] for code in (*_SAME_SCRIPT.get(script, ()), *forms) if code in forms)
        return text or NOTHING

    # The second pass is for markup within markup.
    return _MARKUP.sub(chosen, _MARKUP.sub(chosen, wikitext)) if "}-" in wikitext else wikitext
