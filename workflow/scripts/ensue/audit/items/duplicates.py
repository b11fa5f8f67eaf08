"""Which items repeat which. A group holds all that may be related, and this names those that surely are."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from ensue.datasets.copies import MANY, SEVERAL, TELLING_WORDS, copies_among
from ensue.datasets.groups import NEAR_DUPLICATE
from ensue.datasets.templates import Templates
from ensue.datasets.wording import Wording, wording
from ensue.records.item_audits import CONTRADICTORY, EXACT, NEAR
from ensue.records.items import Item
from ensue.tasks import BINARY, RANKED

# If more of the items than this share a context, or have a twin with the other answer, that is the design.
BY_DESIGN = 1 / 3
# Two endings count as versions of each other if they share this much of their words.
SAME_ENDING = 0.5


class Link(NamedTuple):
    """The item at `second` repeats the earlier one at `first`. They have `share` of their words in common."""

    first: int
    second: int
    kind: str
    share: float = 1.0


class _Text(NamedTuple):
    sentences: tuple[Wording, ...]
    right: Wording
    wrong: tuple[Wording, ...]

    @property
    def context(self) -> Wording:
        return tuple(chain.from_iterable(self.sentences))

    @property
    def whole(self) -> Wording:
        return tuple(chain(*self.sentences, self.right, *self.wrong))


def duplicates_among(items: Sequence[Item], groups: Sequence[str]) -> list[Link]:
    """`groups` has the name of each item's group."""
    texts = list(map(_text, items))
    first_with_answer: dict[Hashable, dict[Wording, int]] = defaultdict(dict)
    links, distinct = [], []
    for at, (item, text) in enumerate(zip(items, texts, strict=True)):
        answers = first_with_answer[text.context, item.side, tuple(sorted([text.right, *text.wrong]))]
        if text.right in answers:
            links.append(Link(answers[text.right], at, EXACT))
        elif not answers:
            distinct.append(at)
        links += [Link(first, at, CONTRADICTORY) for right, first in answers.items() if right != text.right]
        answers.setdefault(text.right, at)
    if items[0].task == RANKED:
        return links + _near_stories(items, texts, groups, distinct)
    if items[0].task == BINARY:
        return links + list(_near_pairs(items, texts, distinct))
    return links + list(_near_texts(items, texts, distinct))


def _text(item: Item) -> _Text:
    """A pair that does not belong has its candidate as a wrong one, beside an empty right one."""
    labelled = list(zip(map(wording, item.candidates), item.labels, strict=True))
    right = next((words for words, label in labelled if label), ())
    wrong = sorted(words for words, label in labelled if not label)
    if item.task == BINARY and right:
        wrong = [()]
    return _Text(tuple(map(wording, item.whole_context)), right, tuple(wrong))


def _near_stories(
    items: Sequence[Item], texts: Sequence[_Text], groups: Sequence[str], distinct: Sequence[int]
) -> list[Link]:
    wholes = {at: texts[at].whole for at in distinct}
    templates = Templates({whole: texts[at].right for at, whole in wholes.items()}, SEVERAL)
    reworded = set(_sharing_sentences(texts, distinct))
    related = [*_positions((groups[at], at) for at in distinct), *_alike_as_a_whole(items, distinct)]
    links, same_context, mirrored, twins = [], [], [], []
    for first, second in sorted(reworded.union(_neighbours(related, texts))):
        one, other = texts[first], texts[second]
        share = _share(set(wholes[first]), set(wholes[second]))
        slots = [templates.telling_words(wholes[at]) for at in (first, second)]
        is_alike = share >= NEAR_DUPLICATE or (first, second) in reworded
        if slots[0] is not None and slots[1] is not None:
            is_alike = is_alike and _share(slots[0], slots[1]) >= NEAR_DUPLICATE
            has_like_context = False
        else:
            has_like_context = _are_like_contexts(one.context, other.context)
        if _have_opposite_answers(one, other):
            link = Link(first, second, CONTRADICTORY, share)
            if one.context and one.context == other.context:
                links.append(link)
                continue
            twins.append(link)
            if has_like_context or (is_alike and (first, second) in reworded):
                mirrored.append(link)
        elif is_alike and _share(set(one.right), set(other.right)) >= SAME_ENDING:
            links.append(Link(first, second, NEAR, share))
        elif is_alike or has_like_context:
            same_context.append(Link(first, second, NEAR, share))
    if not _are_designed(same_context, len(items)):
        links += same_context
    if not _are_designed(twins, len(items)):
        links += mirrored
    return links


def _are_designed(links: Sequence[Link], total: int) -> bool:
    linked = len({at for link in links for at in (link.first, link.second)})
    return linked > max(SEVERAL, BY_DESIGN * total)


def _have_opposite_answers(one: _Text, other: _Text) -> bool:
    """Whether the right ending of each is a version of a wrong one of the other."""

    def is_wrong_in(right: Wording, text: _Text) -> bool:
        if right in text.wrong and right != text.right:
            return True
        as_wrong = max((_share(set(right), set(wrong)) for wrong in text.wrong), default=0)
        return as_wrong >= SAME_ENDING and as_wrong > _share(set(right), set(text.right))

    return is_wrong_in(one.right, other) and is_wrong_in(other.right, one)


def _are_like_contexts(one: Wording, other: Wording) -> bool:
    """A short context may be written twice by chance."""
    words, other_words = set(one), set(other)
    is_long = min(len(words), len(other_words)) >= TELLING_WORDS
    return is_long and _share(words, other_words) >= NEAR_DUPLICATE


def _alike_as_a_whole(items: Sequence[Item], distinct: Sequence[int]) -> Iterator[list[int]]:
    """Groups go by the context. A reworded sentence weighs less where the endings count too."""
    wholes = []
    for at in distinct:
        item = items[at]
        wholes.append(replace(item, context=(*item.context, *sorted(item.candidates)), document=str(at)))
    for positions in copies_among(wholes, NEAR_DUPLICATE):
        yield [distinct[at] for at in positions]


def _sharing_sentences(texts: Sequence[_Text], distinct: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The stories that have most of their sentences in common, however the others were reworded."""
    sentences = {at: (*texts[at].sentences, texts[at].right, *texts[at].wrong) for at in distinct}
    holders = Counter(chain.from_iterable(map(set, sentences.values())))
    # A sentence that several stories have is a stock one.
    shared = {at: [each for each in own if 1 < holders[each] < SEVERAL] for at, own in sentences.items()}
    runs = ((run, at) for at, own in shared.items() for run in set(pairwise(own)))
    for first, second in _neighbours(_positions(runs), texts):
        common = set(shared[first]).intersection(shared[second])
        has_context = not common.isdisjoint(texts[first].sentences)
        if has_context and len(common) > max(len(sentences[first]), len(sentences[second])) / 2:
            yield first, second


def _near_pairs(items: Sequence[Item], texts: Sequence[_Text], distinct: Sequence[int]) -> Iterator[Link]:
    """The passages of one document overlap by design, and so do the two pairs of one passage."""
    related = _positions((wording(items[at].candidates[0]), at) for at in distinct)
    for first, second in sorted(set(_neighbours(related, texts))):
        one, other = items[first], items[second]
        is_same_question = one.labels == other.labels and one.side == other.side
        if is_same_question and one.document != other.document:
            contexts = texts[first].context, texts[second].context
            if _are_like_contexts(*contexts):
                yield Link(first, second, NEAR, _share(set(texts[first].whole), set(texts[second].whole)))


def _near_texts(items: Sequence[Item], texts: Sequence[_Text], distinct: Sequence[int]) -> Iterator[Link]:
    """Rated texts of one source, such as the summaries of an article, are alike by design."""
    for first, second in sorted(set(_neighbours(_alike_as_a_whole(items, distinct), texts))):
        share = _share(set(texts[first].right), set(texts[second].right))
        if share >= NEAR_DUPLICATE and items[first].document != items[second].document:
            yield Link(first, second, NEAR, share)


def _positions(keyed: Iterable[tuple[Hashable, int]]) -> list[list[int]]:
    positions = defaultdict(list)
    for key, at in keyed:
        positions[key].append(at)
    return list(positions.values())


def _neighbours(related: Iterable[list[int]], texts: Sequence[_Text]) -> Iterator[tuple[int, int]]:
    """The pairs within each list. In a long one, a text meets only the next few in alphabetical order."""
    for positions in related:
        ordered = sorted(positions, key=texts.__getitem__)
        for number, one in enumerate(ordered, 1):
            for other in ordered[number : number + MANY]:
                yield min(one, other), max(one, other)


def _share(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 0.0
