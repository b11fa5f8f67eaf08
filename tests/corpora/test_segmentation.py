import pickle
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.corpora.languages import same_language, two_letter_code
from ensue.corpora.segmentation import Segmenter
from ensue.errors import EnsueError


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["It was me.", "I said no.", "OK.", "Ms. White and Dr. Black met at No. 5."]),
        ("en", ['He said, "Go. It is late."', "I left."]),
        ("en", ['He said, "Go.', "It is late.", 'So I said "yes" and left.', "Then he slept."]),
        ("en", ['You must go."', '"Why?" she asked.', "It was the '80s.", "The kids' toys were gone."]),
        ("en", ['"I am tired.', *["The road goes on and on."] * 20, 'I will stop."', "He stopped."]),
        ("fr", ["M. Dupont est là.", "« Je pars.", *["La route est longue."] * 20, "Adieu. »", "Il part."]),
        ("it", ["Non lo fa mai.", "Vive negli USA.", "Il dott. Rossi no.", "È così."]),
        ("es", ["Todavía no.", "¿Vive en EE. UU. ahora?", "Sí 😀.", "Bien."]),
        ("pt-BR", ["Nasceu no século XX.", "O Dr. Silva sabe."]),
        ("de", ["Er sagte: »Geh. Es ist spät.«", "Ich ging."]),
    ],
)
def test_splits_where_a_reader_would(language, sentences):
    assert Segmenter(language).split([" ".join(sentences)]) == [sentences]


@given(st.lists(st.sampled_from([*"\"'«»“”.?!(), \n😀é", "me", "Ms", "USA", "Go", ". "])).map("".join))
def test_no_character_is_lost_or_changed(text):
    assert "".join("".join(Segmenter("en", ("Go",)).split([text])[0]).split()) == "".join(text.split())


def test_abbreviations_hold_a_sentence_together():
    text = "Dk. Juma na Bw. Ali wamefika. Leta matunda, k.m. Embe."
    segmenter = pickle.loads(pickle.dumps(Segmenter("sw", ("Dk.", "bw", "k.m."))))
    assert segmenter.split([text]) == [["Dk. Juma na Bw. Ali wamefika.", "Leta matunda, k.m. Embe."]]
    assert Segmenter("sw").split([text])[0][0] == "Dk."


def test_an_abbreviation_is_a_whole_word_in_its_own_case():
    assert Segmenter("en", ("Cat",)).split(["I fed the cat. A BobCat. See Cat. Five."]) == [
        ["I fed the cat.", "A BobCat.", "See Cat. Five."]
    ]


def test_only_a_language_without_rules_or_abbreviations_warns(caplog):
    Segmenter("pt_BR")
    Segmenter("sw", ("Dk",))
    assert not caplog.records
    Segmenter("sw")
    assert "no rules for the language 'sw'" in caplog.text


@pytest.mark.parametrize(("splitter", "message"), [("nltk", "Choose sentencex"), ("stanza", "folder")])
def test_bad_settings_are_named(splitter, message):
    with pytest.raises(EnsueError, match=message):
        Segmenter("en", splitter=splitter)


def test_language_codes():
    tags = ["pt_BR", "fre", "ita", "EN", "v2", "the", "final"]
    assert list(map(two_letter_code, tags)) == ["pt", "fr", "it", "en", None, None, None]
    assert same_language("por", "pt-br")
    assert not same_language("es", "en")


@pytest.mark.parametrize("language", ["en", "es", "fr", "it", "pt"])
def test_boundaries_of_gold_sentences(samples, language):
    def boundaries(paragraphs):
        lengths = [[len("".join(sentence.split())) for sentence in each[:-1]] for each in paragraphs]
        return {(number, end) for number, each in enumerate(lengths) for end in accumulate(each)}

    lines = (samples / f"sentences/{language}.txt").read_text(encoding="utf-8").splitlines()
    paragraphs = [lines[at : at + 5] for at in range(0, len(lines), 5)]
    gold = boundaries(paragraphs)
    found = boundaries(Segmenter(language).split([" ".join(each) for each in paragraphs]))
    assert 2 * len(gold & found) / (len(gold) + len(found)) > 0.98
