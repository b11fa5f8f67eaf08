"""Blocks of sentences in another order. Each block stays whole, so only its edges show the damage."""

from ensue.datasets.battery.excerpts import Draw, Sentences

SAMPLES = ["documents"]
USUAL_SIZE = 2


def damaged(sentences: Sentences, draw: Draw) -> list[str] | None:
    size = draw.size or USUAL_SIZE
    blocks = [sentences[start : start + size] for start in range(0, len(sentences), size)]
    if len(blocks) < 2:
        return None
    draw.random.shuffle(blocks)
    return [sentence for block in blocks for sentence in block]
