"""Any model scores a whole text: along its sentences, or after learning from ratings."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.corpora.rated_items import rated_item
from ensue.corpora.text_sentences import in_pieces, split_text, text_of_sentences
from ensue.errors import EnsueError
from ensue.models.along_text import MOST_WORDS, as_steps
from ensue.models.encoders.jobs import encode_items
from ensue.models.ridge import fit_ridge
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets, Scorer
from ensue.models.scorers.overlap import OverlapScorer
from ensue.records.items import write_items
from toys import FILLERS, record_of, settings


def text(words, language="en"):
    return rated_item("text", words, [3], language)


def rated_by_good(count, seed):
    """A text's rating is 10, plus 10 for each of its last three sentences that says good."""
    rng, texts = random.Random(seed), []
    for number in range(count):
        ends = rng.choices(["good", "bad"], k=3)
        sentences = [f"Day {seed} {number}.", *(f"{rng.choice(FILLERS).capitalize()} {end}." for end in ends)]
        texts.append(
            rated_item(f"{seed}-{number}", "\n\n".join(sentences), [10 + 10 * ends.count("good")], "en")
        )
    return texts


class Recording(Scorer):
    """Scores a candidate by its length, and keeps what it was asked."""

    def score(self, items):
        self.asked = [(item.context, item.candidates[0]) for item in items]
        return [(len(item.candidates[0]),) for item in items]


def test_each_later_sentence_is_judged_after_the_three_before_it():
    scorer = Recording()
    [found] = scorer.predictions_for([text("Go on. It rained. We ran.\n\nA title\n\nAll was\nwell again.")])
    assert scorer.asked[0] == (("Go on.",), "It rained.")
    assert scorer.asked[-1] == (("It rained.", "We ran.", "A title"), "All was well again.")
    assert [sentence.score for sentence in found.sentences] == [None, 10, 7, 7, 19]
    assert found.scores == (10.75,) and found.rated.rating == 3


def test_a_step_that_two_texts_share_is_scored_once_and_neither_changes_the_other():
    texts = [text_of_sentences(end, ["A b.", "B c.", end], end, "en") for end in ("C d.", "X y z.")]
    scorer = Recording()
    together = scorer.predictions_for(texts)
    assert len(scorer.asked) == 3
    assert together == [scorer.predictions_for([each])[0] for each in texts]


@pytest.mark.parametrize(
    ("words", "language", "step"),
    [
        ('The cat saw "the cat" again.', "en", (("The cat saw",), '"the cat" again.')),
        ("我们今天去学校。", "zh", (("我们今天",), "去学校。")),
        ("Yes.", "en", ((), "Yes.")),
        ("?!", "en", ((), "?!")),
    ],
)
def test_a_lone_sentence_is_judged_in_halves(words, language, step):
    scorer = Recording()
    [found] = scorer.predictions_for([text(words, language)])
    assert scorer.asked == [step]
    assert found.sentences == ((words, len(step[1])),)


def test_the_end_of_a_long_text_without_full_stops_counts():
    words = [f"w{number}" for number in range(1000)]
    assert max(len(step.candidates[0].split()) for step in as_steps([text(" ".join(words))])) <= MOST_WORDS
    fresh, repeating = OverlapScorer().predictions_for(
        [text(" ".join([*words, end])) for end in ("new", "w900")]
    )
    assert fresh.scores[0] == 0 < repeating.scores[0]


@given(st.text("ab é.\n我们ที่-'\u0301", min_size=1).filter(str.strip), st.integers(1, 5))
def test_no_character_is_lost(words, count):
    pieces = in_pieces(words, count)
    assert all(pieces) and len(pieces) <= count
    for parts in (pieces, split_text(words, "en")):
        assert "".join("".join(parts).split()) == "".join(words.split())


def test_a_scorer_of_next_sentences_refuses_to_learn_from_ratings():
    with pytest.raises(EnsueError, match="Recording cannot learn from rated texts"):
        Recording().check_training([text("It rained.")])


def test_the_ridge_finds_a_linear_rule_and_shrinks_noise():
    rng = np.random.default_rng(0)
    features, groups = rng.normal(5, 3, size=(60, 20)), [str(at // 3) for at in range(60)]
    features[:, 1] = 0.1
    exact = fit_ridge(features, 2 * features[:, 0] + 1, groups)
    assert exact.weights == pytest.approx([2] + [0] * 19, abs=0.01) and exact.bias == pytest.approx(
        1, abs=0.05
    )
    assert fit_ridge(features, rng.normal(size=60), groups).strength >= 3
    with pytest.raises(EnsueError, match="two different"):
        fit_ridge(features, np.ones(60), groups)


def test_the_ridge_holds_out_whole_groups():
    """Each group is one text three times, which single held-out texts would predict without error."""
    rng = np.random.default_rng(0)
    features, ratings = rng.normal(size=(20, 50)).repeat(3, axis=0), rng.normal(size=20).repeat(3)
    assert (
        fit_ridge(features, ratings, [str(at // 3) for at in range(60)]).held_out_error > 0.5 * ratings.var()
    )


@pytest.mark.parametrize("kind", ["frozen", "finetune"])
def test_an_encoder_learns_ratings_on_their_own_scale(kind, tiny_bert, tmp_path, one_thread):
    train, dev, test = rated_by_good(60, 0), rated_by_good(10, 1), rated_by_good(20, 2)
    if kind == "frozen":
        own = settings(kind, checkpoint="toy", precision="fp32", layers=1)
        write_items(tmp_path / "texts.jsonl", [*train, *dev, *test])
        assets = Assets(features=[tmp_path / "features.npz"])
        module = "ensue.models.encoders.frozen"
        encode_items([tmp_path / "texts.jsonl"], module, [record_of(tiny_bert)], own, *assets.features)
    else:
        own = settings(kind, checkpoint="toy", learning_rate=0.003, batch_size=12, epochs=8, head="tanh")
        assets = Assets([record_of(tiny_bert)])
    trained, loaded = new_scorer(own, assets, 1), new_scorer(own, assets, 1)
    trained.fit(train, dev)
    trained.save(tmp_path)
    loaded.load(tmp_path)
    scores, ratings = np.array(
        [(each.scores[0], each.rated.rating) for each in loaded.predictions_for(test)]
    ).T
    assert np.corrcoef(scores, ratings)[0, 1] > 0.8
    assert scores.mean() == pytest.approx(ratings.mean(), abs=5)
