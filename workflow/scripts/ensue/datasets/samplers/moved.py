"""One sentence is moved by two places or more. A move by one place would be a swap."""

from ensue.datasets.battery.excerpts import Draw, Sentences

SAMPLES = ["documents"]


def damaged(sentences: Sentences, draw: Draw) -> list[str] | None:
    if len(sentences) < 3:
        return None
    origin = target = 0
    while abs(origin - target) < 2:
        origin, target = draw.random.sample(range(len(sentences)), 2)
    copy = list(sentences)
    copy.insert(target, copy.pop(origin))
    return copy
