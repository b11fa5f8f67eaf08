"""How a model serves as a measure of whole texts: what it may learn from, and what its cell says of it."""

from collections.abc import Sequence

from ensue.datasets.passages.configurations import Configuration
from ensue.errors import EnsueError
from ensue.models.scorers import KINDS
from ensue.studies.data.corpora import AS_GIVEN, Corpus
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Model
from ensue.tasks import GRADED

# Planning imports no scorer, so it is told here which of Ensue's own kinds judge a next sentence.
_ALONG_THE_TEXT = (
    *("bilstm", "cosine", "cues", "embedding", "finetune"),
    *("frozen", "likelihood", "overlap", "pseudo_likelihood"),
)
_LEARN_NO_RATINGS = ("bilstm", "likelihood")


def is_measure(model: Model) -> bool:
    """A file of answers has scores only for the texts that it was made from."""
    return "answers" not in model.kind["needs"]


def check_forward(place: str, corpus: Corpus, configuration: str) -> None:
    if AS_GIVEN in corpus.configurations:
        side = corpus.given.get("side", "after")
    else:
        side = Configuration.named(configuration).side
    if side != "after":
        raise EnsueError(
            f"{place}: a text is read from its first sentence to its last, so a model that scores it must "
            "learn from forward pairs, such as FW+10."
        )


def training_obstacle(model: Model, train: Sequence[Dataset]) -> str:
    """Why the model cannot score texts after learning from these datasets, if it cannot."""
    kind, are_rated = _bundled_kind(model), [each.task == GRADED for each in train]
    if kind in _LEARN_NO_RATINGS and any(are_rated):
        return f"{model.name} cannot learn from ratings. Name stories or a corpus under `train`."
    if model.settings.get("learn_ratings") and not all(are_rated):
        return f"{model.name} learns from ratings, and this table has none to train it on."
    if kind == "prompt" and not all(are_rated):
        return f"{model.name} rates a text on a scale, so its shots must be rated texts too."
    return ""


def method_on_texts(method: str, model: Model, train: Sequence[Dataset]) -> str:
    """Add to the words for a model's method how it scores a whole text."""
    kind = _bundled_kind(model)
    if kind == "prompt":
        return f"{method}; its expected rating from 1 to 5"
    if kind not in _ALONG_THE_TEXT:
        return method
    if any(each.task == GRADED for each in train):
        method = f"{method.replace('logistic regression', 'ridge regression')}; learnt from the ratings"
    return f"{method}; applied along the text"


def _bundled_kind(model: Model) -> str:
    kind: str = model.settings["kind"]
    return "" if KINDS.own_files(kind) else kind
