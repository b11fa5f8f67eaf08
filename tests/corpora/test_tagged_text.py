import pytest

from ensue.corpora.tagged_text import read_tagged_text
from ensue.errors import EnsueError
from ensue.records.tagged import Tagged

PLAIN = '"\tO\nCafé\tB-LOCATION\nNA\tO\n\nia\tO\n#\tO\n'


@pytest.mark.parametrize(
    "raw",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\t", " ").rstrip().encode(),
        ("Token\tTag\n" + PLAIN.replace("\n", "\t\n") + "\n\n").encode(),
        PLAIN.replace('"', '""""').replace("Café", '"Café"').encode(),
    ],
    ids=["plain", "windows", "utf-16", "spaces", "header and empty column", "quoted"],
)
def test_saved_forms_read_alike(raw, tmp_path):
    (tmp_path / "a.tsv").write_bytes(raw)
    assert read_tagged_text(tmp_path / "a.tsv", entities=True) == [
        Tagged(('"', "Café", "NA"), ("O", "B-LOCATION", "O")),
        Tagged(("ia", "#"), ("O", "O")),
    ]


@pytest.mark.parametrize(
    ("text", "entities", "message"),
    [
        ("\n", False, "no tagged words"),
        ("ia\tPRP\nmakan\n", False, "line 2: expected a word, a tab and a tag"),
        ("My corpus\n\nia\tPRP\n", False, "line 1: expected"),
        ("ia\tPRP\textra\n", False, "line 1: expected"),
        ("NN\troti\nNN\tnasi\n", False, "Put the word before its tag"),
        ("ia\tO\nBudi\tPERSON\n", True, "line 2: 'PERSON' is no entity tag"),
    ],
)
def test_faults_are_named(text, entities, message, tmp_path):
    (tmp_path / "a.tsv").write_text(text)
    with pytest.raises(EnsueError, match=message):
        read_tagged_text(tmp_path / "a.tsv", entities)


@pytest.mark.parametrize(("task", "sentences", "words"), [("pos", 2006, 52_681), ("nerui", 426, 9135)])
def test_indolem(task, sentences, words, mirror):
    text = read_tagged_text(mirror / "indolem" / task / "test.01.tsv", entities=task == "nerui")
    assert (len(text), sum(len(sentence.words) for sentence in text)) == (sentences, words)
