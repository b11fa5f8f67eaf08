"""Words that captioners use, from the data files of all languages.

Position and capitals decide most cases, in any language. These words settle the rest.
"""

from ensue.corpora.languages.data import LanguageData, bundled_vocabulary

ANY_LANGUAGE = LanguageData(bundled_vocabulary())
