"""Faults of each kind, planted in real stories as their authors might make them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ensue.records.item_audits import CONTRADICTORY, DAMAGED, EQUAL, EXACT, NEAR, NEARLY_EQUAL, WRONG_LABEL
from ensue.records.items import Item

Change = Callable[[Item, random.Random, Sequence[Item]], Item]
NAMES = ("Wulandari", "Prasetyo", "Kirana", "Mahendra")


class Planted(NamedTuple):
    """`faults` has the kind of each faulty story by its id, and `originals` the id that each copy repeats."""

    stories: list[Item]
    faults: dict[str, str]
    originals: dict[str, str]


def _each_text(story: Item, change: Callable[[str], str]) -> Item:
    return replace(
        story, context=tuple(map(change, story.context)), candidates=tuple(map(change, story.candidates))
    )


def _with_sentence(story: Item, at: int, text: str) -> Item:
    return replace(story, context=(*story.context[:at], text, *story.context[at + 1 :]))


def _any_word(rng: random.Random, others: Sequence[Item]) -> str:
    return rng.choice(rng.choice(rng.choice(others).context).split())


def as_it_is(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    return story


def other_case(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    return _each_text(story, rng.choice([str.lower, str.upper, str.title]))


def other_punctuation(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    return _each_text(story, lambda text: text.replace(",", "").rstrip(".") + rng.choice(["", "!", "..."]))


def endings_in_other_order(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    return replace(story, candidates=story.candidates[::-1], labels=story.labels[::-1])


def other_name(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    """The capitalised word that the story uses most is usually a name."""
    words = " ".join(story.context).split()
    name, new = max(words, key=lambda word: (word.istitle(), words.count(word))), rng.choice(NAMES)
    return _each_text(story, lambda text: " ".join(new if word == name else word for word in text.split()))


def other_words(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    for at in rng.sample(range(len(story.context)), rng.randint(1, 2)):
        words = story.context[at].split()
        words[rng.randrange(len(words))] = _any_word(rng, others)
        story = _with_sentence(story, at, " ".join(words))
    return story


def reworded_sentence(story: Item, rng: random.Random, others: Sequence[Item]) -> Item:
    """Another story's sentence keeps fewer words than any rewording would."""
    at = rng.randrange(len(story.context))
    return _with_sentence(story, at, rng.choice(others).context[at])


def flipped(story: Item) -> Item:
    return replace(story, labels=story.labels[::-1])


def _with_wrong_ending(story: Item, change: Callable[[str], str]) -> Item:
    right = story.candidates[story.labels.index(1)]
    return replace(story, candidates=tuple(right if label else change(right) for label in story.labels))


def _with_slip(text: str, rng: random.Random) -> str:
    at = rng.choice([at for at, letter in enumerate(text) if letter.isalpha()])
    return text[:at] + text[at] + text[at:]


def _damaged(story: Item, rng: random.Random) -> Item:
    at = rng.randrange(len(story.context))
    marks = ("&amp;", "<br>", "()", "\ufffd", "“é”".encode().decode("cp1252", "ignore"))
    return _with_sentence(story, at, story.context[at].replace(" ", f" {rng.choice(marks)} ", 1))


COPIES: dict[str, Sequence[Change]] = {
    EXACT: (as_it_is, other_case, other_punctuation, endings_in_other_order),
    NEAR: (other_name, other_words, reworded_sentence),
    CONTRADICTORY: (as_it_is, other_case, other_punctuation, other_name, other_words, reworded_sentence),
}
SAME_WORDS: Sequence[Callable[[str], str]] = (str, str.lower, "{}!".format)
IN_PLACE: dict[str, Callable[[Item, random.Random], Item]] = {
    EQUAL: lambda story, rng: _with_wrong_ending(story, rng.choice(SAME_WORDS)),
    NEARLY_EQUAL: lambda story, rng: _with_wrong_ending(story, lambda text: _with_slip(text, rng)),
    DAMAGED: _damaged,
}


def with_faults(stories: Sequence[Item], count: int, seed: int) -> Planted:
    """`count` faults of each kind but wrong labels. No story has two, and the copies come last."""
    rng, changed = random.Random(seed), list(stories)
    untouched = rng.sample(range(len(stories)), len(stories))
    faults, originals = {}, {}
    for kind, changes in COPIES.items():
        for number in range(count):
            original, id = stories[untouched.pop()], f"copy-{len(changed)}"
            copy = changes[number % len(changes)](original, rng, stories)
            changed.append(replace(flipped(copy) if kind == CONTRADICTORY else copy, id=id, document=id))
            faults[id], originals[id] = kind, original.id
    for kind, change in IN_PLACE.items():
        for _ in range(count):
            at = untouched.pop()
            changed[at], faults[stories[at].id] = change(stories[at], rng), kind
    return Planted(changed, faults, originals)


def with_wrong_labels(stories: Sequence[Item], count: int, seed: int) -> Planted:
    chosen = set(random.Random(seed).sample(range(len(stories)), count))
    changed = [flipped(story) if at in chosen else story for at, story in enumerate(stories)]
    return Planted(changed, {stories[at].id: WRONG_LABEL for at in chosen}, {})
