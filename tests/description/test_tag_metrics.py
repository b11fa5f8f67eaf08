from collections import Counter

import pytest

from ensue.metrics.frequencies import entity_counts, ngram_counts, ranked
from ensue.metrics.tagging import class_f1, entities, entity_f1, token_accuracy
from ensue.models.tagging.words import with_some_clitics_joined, words_to_tag
from ensue.records.tagged import Tagged


def test_entities_end_at_a_new_opening_or_another_type():
    tags = ("B-A", "I-A", "B-A", "I-B", "O", "I-A", "I-A")
    assert list(entities(tags)) == [("A", 0, 2), ("A", 2, 3), ("B", 3, 4), ("A", 5, 7)]


def test_half_a_name_is_a_wrong_entity_but_one_right_token():
    gold = [("B-A", "I-A", "O"), ("B-B", "O")]
    predicted = [("B-A", "O", "B-A"), ("B-B", "O")]
    assert token_accuracy(gold, predicted) == 60
    assert entity_f1(gold, predicted) == 40


def test_verbs_compare_across_tag_sets():
    assert class_f1([("VB", "NN", "VB")], [("VERB", "NOUN", "AUX")], ["VB", "VERB"]) == pytest.approx(200 / 3)


def test_ngrams_stay_within_a_sentence_and_keep_combining_marks():
    counts = ngram_counts(["Teman-teman pergi.", "Pergi!", "किताब पढ़ो"], 2)
    assert counts == {"teman teman": 1, "teman pergi": 1, "किताब पढ़ो": 1}


def test_ties_rank_by_spelling():
    assert ranked(Counter("cbbaad"), 3) == [("a", 2), ("b", 2), ("c", 1)]


def test_a_name_counts_under_its_commonest_spelling():
    text = [Tagged(("rio", "Rio", "Rio", "Bali"), ("B-PER", "B-PER", "B-PER", "B-LOC"))]
    assert entity_counts(text, ["PER"]) == {"Rio": 3}


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Anak-anak membayar 10.000,lalu pulang", "Anak-anak membayar 10.000 , lalu pulang ."),
        ('"Hari Jum\'at?"', '" Hari Jum\'at ? "'),
    ],
)
def test_story_words(sentence, words):
    assert words_to_tag(sentence) == tuple(words.split())


def test_a_joined_clitic_takes_its_hosts_tag():
    sentence = Tagged(("membeli", "-nya", "-", "-5"), ("VB", "PRP", "Z", "CD"))
    joined = Tagged(("membelinya", "-", "-5"), ("VB", "Z", "CD"))
    assert with_some_clitics_joined([sentence, sentence]) == [sentence, joined]
