import pytest

from corpus_reading import read, sentences, write
from ensue.corpora.decoding import decode
from ensue.corpora.formats import text as plain_text
from ensue.corpora.pair_tables import read_pair_table
from ensue.corpora.stories import read_stories
from ensue.corpora.tagged_text import read_tagged_text
from ensue.errors import EnsueError

TEXT = "José’s café opened at nine.\nA coffee cost €2, and the crème brûlée was free.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_give_the_same_text(encoding, caplog):
    assert decode(TEXT.encode(encoding), "a.csv", "en") == TEXT
    assert ("a.csv: read as Windows-1252" in caplog.text) == (encoding == "cp1252")


@pytest.mark.parametrize("sign", "€−→✓٣")
def test_utf_8_with_a_lone_sign_is_not_taken_for_a_code_page(sign):
    text = f"It was {sign}5 outside. We stayed in."
    assert decode(text.encode(), "a.txt", "en") == text


def test_binary_data_is_refused_by_name():
    with pytest.raises(EnsueError, match=r"a\.csv: not text"):
        decode(bytes(range(255)) * 3, "a.csv", "en")


@pytest.mark.parametrize(
    ("language", "encoding", "sentence"),
    [
        ("tr", "cp1254", "Ayşe ağaca çıktı."),
        ("pl", "cp1250", "Łucja wróciła późno z pracy."),
        ("sr-Latn", "cp1250", "Đorđe čeka kod kuće."),
        ("sr", "cp1251", "Ђорђе чека код куће."),
        ("lt", "cp1257", "Rūta grįžo į mokyklą."),
        ("el", "cp1253", "Η Άννα γύρισε σπίτι."),
        ("ar", "cp1256", "ذهب الولد إلى البيت."),
        ("ja", "cp932", "少年は家に帰った。"),
        ("zh", "cp936", "男孩回家了。"),
        ("zh-TW", "cp950", "男孩們回家了。"),
        ("pt-BR", "cp1252", "João comeu pão."),
    ],
)
def test_the_language_names_the_code_page(language, encoding, sentence):
    for each in (encoding, "utf-8", "utf-16"):
        assert decode(sentence.encode(each), "a.csv", language) == sentence


@pytest.mark.parametrize(
    ("language", "cause"),
    [("hi", "'hi' has no Windows code page"), ("mt", "'mt' has no"), ("", "no language is given")],
)
def test_without_a_code_page_only_unicode_is_read(language, cause):
    assert decode(TEXT.encode(), "a.csv", language) == TEXT
    with pytest.raises(EnsueError, match=cause):
        decode(TEXT.encode("cp1252"), "a.csv", language)


def test_every_reader_goes_by_the_language(tmp_path):
    def saved(name, text):
        return write(tmp_path / name, text.encode("cp1254"))

    line = "Ayşe ağaca çıktı."
    stories = saved("stories.csv", f"S,Good,Bad\n{line},Evet.,Hayır.\n")
    (story,) = read_stories(stories, "tr", {"context": ["S"], "right": "Good", "wrong": "Bad"})
    assert story.context == (line,)
    pairs = saved("pairs.csv", f"context,candidate,label\n{line},Evet.,1\n")
    assert read_pair_table(pairs, "tr", "after", None)[0].context == (line,)
    assert sentences(read(plain_text, saved("a.txt", line), "tr")[0]) == [line]
    assert read_tagged_text(saved("tags.txt", "Ayşe\tPROPN\n"), language="tr")[0].words == ("Ayşe",)
