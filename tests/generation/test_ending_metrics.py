import math
from types import SimpleNamespace

import bert_score
import numpy as np
import pytest
import sacrebleu
import torch
import transformers
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer

from ensue.corpora.words import words
from ensue.errors import EnsueError
from ensue.metrics.endings.baselines import baseline_endings
from ensue.metrics.endings.bleu import bleu, bleu_counts
from ensue.metrics.endings.faults import WordLists, copies_premise, is_empty, repeats_itself
from ensue.metrics.endings.meteor import meteor
from ensue.metrics.endings.rouge import rouge
from ensue.models.generation.bertscore import BertScorer
from ensue.records.items import Item
from ensue.reporting.generation.tables import measured
from ensue.sources.checkpoints import _download
from tiny_models import tiny_encoder
from toys import plan

PAIRS = [
    ("She walked home with the dogs.", "She was walking the dog home."),
    ("The day was good, and he went home.", "He went home; the day was good!"),
    ("It didn't cost 20 dollars", "It cost 20 dollars, he said."),
    ("One two three four", "Nothing alike here."),
]


@pytest.mark.parametrize("stemmed", [False, True])
@pytest.mark.parametrize("kind", ["rouge1", "rougeL"])
def test_rouge_agrees_with_the_library_on_english(kind, stemmed):
    library = RougeScorer([kind], use_stemmer=stemmed)
    for ending, right in PAIRS:
        assert rouge(ending, right, kind, stemmed) == library.score(right, ending)[kind].fmeasure


def test_rouge_worked_out():
    # "dia ke rumah" is the longest common subsequence: 3 of 4 words, and 3 of 6.
    assert rouge("Dia pulang ke rumah.", "dia pergi ke rumah lalu pulang") == pytest.approx(0.6)
    assert rouge("año", "aço") == 0
    assert rouge("an\u0303o", "año") == 1
    assert (rouge("kertas", "kerta"), rouge("kertas", "kerta", stemmed=True)) == (0, 1)


def test_words_of_any_script():
    assert words("वह घर गई।") == ["वह", "घर", "गई"]
    assert words("他回家了。OK") == ["他", "回家", "了", "ok"]
    assert [is_empty(text) for text in ("", " . ", "…!", "7", "家")] == [True, True, True, False, False]


@pytest.mark.parametrize("pairs", [PAIRS, PAIRS[2:], [*PAIRS, ("", "An ending.")]])
def test_bleu_agrees_with_the_library(pairs):
    endings, rights = zip(*pairs, strict=True)
    counts = np.sum([bleu_counts(*pair, "en") for pair in pairs], axis=0)
    assert bleu(counts) == pytest.approx(sacrebleu.corpus_bleu(endings, [rights]).score)
    lines = [{"bleu": bleu_counts(*pair, "en"), "group": pair[0]} for pair in pairs]
    mean = np.mean([sacrebleu.sentence_bleu(ending, [right]).score for ending, right in pairs])
    assert measured(lines, "bleu")["value"] == pytest.approx(mean)
    assert measured(lines, "corpus_bleu")["value"] == pytest.approx(bleu(counts))


def test_bleu_worked_out():
    # Of the 5 words, 4 match; so do 3 of 4 bigrams, 2 of 3 trigrams and 1 of 2 four-grams.
    expected = 100 * math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert bleu(bleu_counts("a b c d x", "a b c d e f", "id")) == pytest.approx(expected)
    assert bleu(bleu_counts("", "a b c d", "id")) == 0
    assert bleu_counts("他回家了", "他回家了", "zh-CN")[:2] == [4, 4]


def test_meteor_agrees_with_the_library():
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    for ending, right in PAIRS:
        expected = single_meteor_score(words(right), words(ending), wordnet=no_synonyms)
        assert meteor(ending, right, stemmed=True) == expected


def test_meteor_worked_out():
    # Three matches in two chunks, among 4 words written and 5 wanted.
    precision, recall = 3 / 4, 3 / 5
    expected = precision * recall / (0.9 * precision + 0.1 * recall) * (1 - 0.5 * (2 / 3) ** 3)
    assert meteor("Dia pulang ke rumah", "dia pergi ke rumah nenek") == pytest.approx(expected)
    assert (meteor("kertas", "kerta"), meteor("kertas", "kerta", stemmed=True), meteor("", "a")) == (
        0,
        0.5,
        0,
    )


def scorer_of(folder, **changes):
    return BertScorer(folder, {"checkpoint": "toy", "layer": 1, "precision": "fp32", **changes})


def test_bertscore_worked_out_in_a_folder_named_like_t5(tmp_path):
    folder = tiny_encoder(tmp_path / "test5")
    tokenizer, model = (
        kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    ending, right = (
        model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[1][0]
        for text in PAIRS[1]
    )
    cosines = torch.cosine_similarity(ending[:, None], right[None], dim=-1)
    # [CLS] and [SEP] can be matched, but are not averaged over.
    precision, recall = cosines[1:-1].amax(1).mean().item(), cosines[:, 1:-1].amax(0).mean().item()
    assert scorer_of(folder).f1(PAIRS)[1] == pytest.approx(
        2 * precision * recall / (precision + recall), abs=1e-5
    )
    with pytest.raises(EnsueError, match="num_layers should be between 0 and 2"):
        scorer_of(folder, layer=9)


def test_bertscore_agrees_with_the_library_on_cased_mbert(monkeypatch):
    planned = plan(preset="paper")
    settings = planned.generation.settings["bertscore"]
    pin = planned.catalogue.sources.manifest["models"][settings["checkpoint"]]
    folder = _download(settings["checkpoint"], pin["revision"])
    pairs = [*PAIRS, ("Dia pulang ke rumah", "Ia sangat senang")]
    ours = BertScorer(folder, settings).f1(pairs)
    monkeypatch.chdir(folder)
    _, _, expected = bert_score.score(*map(list, zip(*pairs, strict=True)), model_type=".", num_layers=9)
    assert ours == pytest.approx(expected.tolist(), abs=1e-5)


def test_repetition_and_copying():
    texts = ("dia dia pulang", "ke rumah lalu ke rumah", "Teman-teman dan teman-temannya", "")
    assert list(map(repeats_itself, texts)) == [True, True, False, False]
    context = ["Rani ingin memiliki jam tangan baru", "Ia sedih"]
    texts = ("Ia sedih.", "Rani ingin memiliki jam itu", "Rani ingin memiliki jam lain di hari itu", "")
    assert [copies_premise(text, context) for text in texts] == [True, True, False, False]


def story(text, id="a"):
    return Item(id, ("first", text), (f"wrong {id}", f"right {id}"), (0, 1), id, "id")


def test_code_mixing_needs_words_of_both_languages():
    lists = WordLists([story("Dia pergi ke mall")] * 3, [story("Jerry went to the mall with a laptop")] * 3)

    def faults(ending):
        return [name for name, found in lists.language_faults(ending, ["laptop baru"]).items() if found]

    assert faults("Jerry pergi to the mall") == ["code_mixing"]
    assert faults("Jerry went to the mall") == ["other_language"]
    assert faults("Jerry pergi ke mall dengan laptop") == []


def test_baselines():
    stories = [story(f"last {id}", id) for id in "abcde"]
    endings = baseline_endings(stories)
    assert [endings[name][0] for name in ("last sentence", "wrong ending")] == ["last a", "wrong a"]
    assert sorted(endings["random ending"]) == endings["right ending"]
    assert not any(map(str.__eq__, endings["random ending"], endings["right ending"]))
    assert baseline_endings(stories[:1])["random ending"] == [""]
