"""Items with the same context or nearly the same text. Boilerplate and templates make no item a copy."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ensue.datasets.similar_sets import similar_sets
from ensue.datasets.templates import Templates
from ensue.datasets.wording import Wording, wording
from ensue.records.items import Item

# A context with fewer distinct words may be written twice by chance, so its right candidate is compared along
# with it.
TELLING_WORDS = 10
# A context of up to this many words is compared both with and without its candidate, since an edit may take a
# copy across the limit above.
SHORT_WORDS = 14
# Text that more than this many stories share is a stock text or a template.
MANY = 20
# In a small dataset this many are enough, if they are most of its stories.
SEVERAL = 8
# Boilerplate is found as phrases of PHRASE_WORDS words, in a sample of SAMPLED_CONTEXTS contexts.
PHRASE_WORDS, SAMPLED_CONTEXTS = 4, 1000
# Texts from one template count as copies only if each has at least this many words of its own.
OWN_WORDS = 3
# A short text is compared only if it has this many words that fewer than a third of the stories use.
UNUSUAL_WORDS = 2


class _Text(NamedTuple):
    """`right` has the words of the right candidates, and is empty if they are a stock answer such as "yes".

    Versions of one story have the same `answer`, and items that only follow one template do not. The
    questions on one passage have the same `answer` too.
    """

    context: Wording
    right: Wording
    answer: Wording


def copies_among(items: Sequence[Item], threshold: float) -> Iterator[list[int]]:
    """Yield lists of positions, which may overlap. Near-duplicates share `threshold` of their words."""
    texts = _texts(items, threshold)
    answers_by_context = _answers_by_context(texts)
    instructions = _instructions(answers_by_context)
    passage_of = _passages_by_answer(answers_by_context, instructions)
    texts = [text._replace(answer=passage_of.get(text.answer, text.answer)) for text in texts]
    answers = len({text.answer for text in texts})
    boilerplate = _boilerplate(texts)
    is_passage = _in_long_documents(items, texts)
    with_context: dict[Wording, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        with_context[text.context].append(at)

    long: dict[Wording, list[int]] = defaultdict(list)
    short: dict[Wording, list[int]] = defaultdict(list)
    for context, holders in with_context.items():
        own: Wording = ()
        if context and context not in instructions:
            yield [at for at in holders if not is_passage[at]]
            own = _without(boilerplate, context)
        length = len(set(own))
        if length >= TELLING_WORDS:
            long[own] += holders
        if length < SHORT_WORDS:
            for at in holders:
                words = own + texts[at].right if own else _candidate_words(items[at], texts[at])
                # Two talks are not kin because both say "Thank you very much".
                if words and (not is_passage[at] or len(set(words)) >= TELLING_WORDS):
                    short[words].append(at)

    def near_duplicates(
        sets: Sequence[Collection[str]], holders: Sequence[list[int]], parts: Iterable[list[int]]
    ) -> Iterator[list[int]]:
        for part in parts:
            positions = [at for each in part for at in holders[each]]
            own_sets = [sets[each] for each in part]
            has_many_answers = is_stock(len({texts[at].answer for at in positions}), answers)
            is_chain = is_stock(len(part), len(with_context)) and not _have_one_core(own_sets, threshold)
            if len(part) > 1 and (has_many_answers or is_chain):
                remainders = _without_template(own_sets)
                own_holders = [holders[each] for each in part]
                yield from near_duplicates(remainders, own_holders, similar_sets(remainders, threshold))
            else:
                yield positions

    # A short text that is made of the dataset's usual words is like many others by chance.
    usual = _usual_words(texts)
    long_sets = [tuple(own) if len(own) >= SHORT_WORDS else _if_unusual(own, usual) for own in map(set, long)]
    short_sets = [_if_unusual(set(words), usual) for words in short]
    for sets, by_words in ((long_sets, long), (short_sets, short)):
        stories = {words: min(texts[at].answer for at in own) for words, own in by_words.items()}
        parts = _apart_from_templates(sets, stories, threshold)
        for positions in near_duplicates(sets, list(by_words.values()), parts):
            # What three talks or articles say alike is a stock passage.
            if len({items[at].document for at in positions if is_passage[at]}) < 3:
                yield positions


def _apart_from_templates(
    sets: Sequence[Collection[str]], answers: Mapping[Wording, Wording], threshold: float
) -> Iterator[list[int]]:
    """As `similar_sets`, but a text that fills a few slots of a template is compared by those alone.

    `answers` has the answer of each text, in the order of their `sets`.
    """
    texts, templates = list(answers), Templates(answers, SEVERAL)
    for part in similar_sets(sets, threshold):
        telling = {each: templates.telling_words(texts[each]) for each in part if len(part) > 1}
        slots = {each: words for each, words in telling.items() if words is not None}
        if not slots:
            yield part
            continue
        for places in similar_sets([slots.get(each, sets[each]) for each in part], threshold):
            yield [part[at] for at in places]


def is_stock(holders: int, total: int) -> bool:
    """Whether a text that this many of the `total` stories hold is a stock text, like "None of these"."""
    return holders > MANY or (holders >= SEVERAL and holders > total / 2)


def _is_common(holders: int, total: int) -> bool:
    """Whether a stock text is in over a tenth of the items, which no single passage would be."""
    return is_stock(holders, total) and holders > total / 10


def _texts(items: Sequence[Item], threshold: float) -> list[_Text]:
    joined = [" ".join(item.whole_context) for item in items]
    contexts = [wording(text) if text.strip() else () for text in joined]
    stock, texts = _stock_answers(items, contexts, threshold), []
    for item, context in zip(items, contexts, strict=True):
        right = sorted(text for text, label in zip(item.candidates, item.labels, strict=True) if label)
        compared = right or item.candidates
        if stock.issuperset(compared):
            texts.append(_Text(context, (), context))
        else:
            words = wording(" ".join(compared))
            texts.append(_Text(context, words, words if right else context))
    return texts


def _stock_answers(items: Sequence[Item], contexts: Sequence[Wording], threshold: float) -> set[str]:
    """The candidates that many contexts offer, unless these are versions of one story with its ending."""
    offered_by: dict[str, set[Wording]] = defaultdict(set)
    wrong = set()
    for item, context in zip(items, contexts, strict=True):
        for text, label in zip(item.candidates, item.labels, strict=True):
            offered_by[text].add(context)
            if not label:
                wrong.add(text)
    total = len(set(contexts))
    return {
        text
        for text, own in offered_by.items()
        if _is_common(len(own), total)
        and (text in wrong or not _have_one_core(list(map(set, own)), threshold))
    }


def _answers_by_context(texts: Sequence[_Text]) -> dict[Wording, set[Wording]]:
    answers: dict[Wording, set[Wording]] = defaultdict(set)
    for text in texts:
        answers[text.context].add(text.answer)
    return answers


def _instructions(answers_by_context: Mapping[Wording, set[Wording]]) -> set[Wording]:
    """The contexts that tell no story, such as "Which is right?".

    A long context with many answers is a passage with its questions, unless most of the dataset has it.
    """
    total = len(set(chain.from_iterable(answers_by_context.values())))
    return {
        context
        for context, own in answers_by_context.items()
        if _is_common(len(own), total) and (len(set(context)) < TELLING_WORDS or len(own) > total / 2)
    }


def _passages_by_answer(
    answers_by_context: Mapping[Wording, set[Wording]], instructions: set[Wording]
) -> dict[Wording, Wording]:
    """A passage with many questions must count as one story. It would otherwise pass for a template."""
    passage_of: dict[Wording, Wording] = {}
    for context, own in answers_by_context.items():
        if len(own) >= SEVERAL and len(set(context)) >= TELLING_WORDS and context not in instructions:
            for answer in own:
                passage_of[answer] = min(context, passage_of.get(answer, context))
    return passage_of


def _in_long_documents(items: Sequence[Item], texts: Sequence[_Text]) -> list[bool]:
    """For each item, whether its document has other contexts too."""
    passages = {(item.document, text.context) for item, text in zip(items, texts, strict=True)}
    contexts_in = Counter(document for document, _ in passages)
    return [contexts_in[item.document] > 1 for item in items]


def _candidate_words(item: Item, text: _Text) -> Wording:
    """Return the candidates' words, which stand in for a missing context. A stock answer gives none."""
    return tuple(chain.from_iterable(sorted(map(wording, item.candidates)))) if text.right else ()


def _boilerplate(texts: Sequence[_Text]) -> set[Wording]:
    """The phrases that a good part of the stories have, such as those of an instruction."""
    context_of: dict[Wording, Wording] = {}
    for text in texts:
        context_of[text.answer] = min(text.context, context_of.get(text.answer, text.context))
    sample = sorted(context_of.values())[:: len(context_of) // SAMPLED_CONTEXTS + 1]
    counts = Counter(phrase for context in sample for phrase in set(_phrases(context)))
    return {phrase for phrase, count in counts.items() if _is_common(count, len(sample))}


def _usual_words(texts: Sequence[_Text]) -> set[str]:
    answers = sorted({text.answer for text in texts})
    words_of = {answer: set[str]() for answer in answers[:: len(answers) // SAMPLED_CONTEXTS + 1]}
    for text in texts:
        if text.answer in words_of:
            words_of[text.answer].update(text.context, text.right)
    counts = Counter(chain.from_iterable(words_of.values()))
    return {word for word, count in counts.items() if count > max(2, len(words_of) / 3)}


def _if_unusual(words: set[str], usual: set[str]) -> tuple[str, ...]:
    """Return the words if enough are unusual. Otherwise return none, so that the text matches nothing."""
    return tuple(words) if len(words - usual) >= UNUSUAL_WORDS else ()


def _phrases(words: Wording) -> list[Wording]:
    return [words[start : start + PHRASE_WORDS] for start in range(len(words) - PHRASE_WORDS + 1)]


def _without(phrases: set[Wording], words: Wording) -> Wording:
    if not phrases:
        return words
    starts = [start for start, phrase in enumerate(_phrases(words)) if phrase in phrases]
    covered = {at for start in starts for at in range(start, start + PHRASE_WORDS)}
    return tuple(word for at, word in enumerate(words) if at not in covered)


def _have_one_core(sets: Sequence[Collection[str]], threshold: float) -> bool:
    """Whether each text is like the words that most of them have, as the versions of one story are."""
    counts = Counter(chain.from_iterable(sets))
    core = {word for word, count in counts.items() if count > len(sets) / 2}
    return all(len(core.intersection(words)) >= threshold * len(core.union(words)) for words in sets)


def _without_template(sets: Sequence[Collection[str]]) -> list[set[str]]:
    """Remove the words that many of the texts share. If there are none, every set comes back empty."""
    counts = Counter(chain.from_iterable(sets))
    template = {word for word, count in counts.items() if count > len(sets) / 4}
    remainders = [set(words) - template for words in sets]
    return [words if template and len(words) >= OWN_WORDS else set() for words in remainders]
