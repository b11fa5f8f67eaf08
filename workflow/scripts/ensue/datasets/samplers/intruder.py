"""A sentence from a similar document takes the place of one of about its length."""

from ensue.corpora.words import whole_words
from ensue.datasets.battery.excerpts import Draw, Sentences
from ensue.datasets.wording import wording

SAMPLES = ["documents"]


def damaged(sentences: Sentences, draw: Draw) -> list[str] | None:
    """Opening sentences are neither replaced nor lent, as they can be told without reading the rest."""
    own = set(map(wording, sentences))
    offers = [sentence for other in draw.similar() for sentence in other[1:] if wording(sentence) not in own]
    if not offers:
        return None
    place = draw.random.randrange(1, len(sentences))
    length = len(whole_words(sentences[place]))
    # Shuffled, so that a longer and a shorter offer that are equally near have the same chance.
    draw.random.shuffle(offers)
    intruder = min(offers, key=lambda offer: abs(len(whole_words(offer)) - length))
    return [*sentences[:place], intruder, *sentences[place + 1 :]]
