"""Two neighbouring sentences change places."""

from ensue.datasets.battery.excerpts import Draw, Sentences

SAMPLES = ["documents"]


def damaged(sentences: Sentences, draw: Draw) -> list[str]:
    first = draw.random.randrange(len(sentences) - 1)
    copy = list(sentences)
    copy[first], copy[first + 1] = copy[first + 1], copy[first]
    return copy
