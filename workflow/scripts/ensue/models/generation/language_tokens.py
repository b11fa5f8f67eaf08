"""The tokens with which a multilingual model is told what language to read and to write."""

import re
from collections.abc import Mapping
from typing import Any

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError


def language_codes(tokenizer: Any) -> dict[str, int]:
    """Return token ids by code: `id_ID` in mBART, `id` in M2M-100, `ind_Latn` in NLLB, and none in T5."""
    if not hasattr(tokenizer, "src_lang"):
        return {}
    added = tokenizer.get_added_vocab().items()
    named = {token: id for token, id in added if re.fullmatch("[a-z]{2,3}_[A-Za-z]{2,4}", token)}
    return dict(getattr(tokenizer, "lang_code_to_id", named))


def code_for(language: str, codes: Mapping[str, int], given: Mapping[str, str]) -> str:
    if language in given:
        found = [code for code in codes if code == given[language]]
    else:
        found = [code for code in codes if same_language(code, language)]
        found = [code for code in found if code.lower() == language.lower().replace("-", "_")] or found
    if len(found) != 1:
        raise EnsueError(
            f"The model has {'several tokens' if found else 'no token'} for "
            f"'{given.get(language, language)}'. Under `language_tokens`, give '{language}' one of: "
            f"{', '.join(sorted(found or codes))}."
        )
    return found[0]
