"""Datasets of made-up words, in which nothing but a planted cue tells right from wrong."""

import random
from dataclasses import replace

from ensue.records.items import Item

WORDS = [a + b + c for a in "bdklmnst" for b in "aeiou" for c in ("", "n", "ra", "lima")]


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(4, 10)))


def items(count, seed, plant=None, share=0.7, pairs=False):
    """`plant` changes this share of the right candidates."""
    rng, made = random.Random(seed), []
    for number in range(count):
        right, wrong = sentence(rng), sentence(rng)
        right = plant(right) if plant and rng.random() < share else right
        candidates = [(right, 1), (wrong, 0)] if number % 2 else [(wrong, 0), (right, 1)]
        texts, labels = zip(*candidates[: 1 if pairs else 2], strict=True)
        context, document = (sentence(rng), sentence(rng)), f"{seed}-{number // 4 if pairs else number}"
        made.append(Item(f"{seed}-{number}", context, texts, labels, document, "en"))
    return made


def splits(plant=None, seed=0, **options):
    return {
        "train": items(400, 2 * seed, plant, **options),
        "test": items(300, 2 * seed + 1, plant, **options),
    }


def longer(text):
    return f"{text} {text[: len(text) // 2].strip()}"


def twins(count, seed=0):
    """Each pair of endings occurs twice, with opposite answers, so no ending says which is right."""
    made = items(count, seed)
    for at in range(1, count, 2):
        made[at] = replace(made[at], candidates=made[at - 1].candidates, labels=made[at - 1].labels[::-1])
    return made


def questions(passages, count):
    """Each passage is listed `count` times, with other endings."""
    rng, made = random.Random(0), []
    for number in range(passages):
        context = (" ".join(rng.sample(WORDS, 28)),)
        made += [replace(item, context=context) for item in items(count, 1000 + number)]
    return made


def edited(item, word="Another"):
    """A copy under another id, whose context starts with another word."""
    context = (f"{word} {item.context[0].partition(' ')[2]}", *item.context[1:])
    return replace(item, id=f"new {item.id}", document=f"new {item.id}", context=context)
