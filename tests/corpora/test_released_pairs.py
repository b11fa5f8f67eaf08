from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ensue.corpora.released_pairs import pair_id, read_pairs, write_pairs
from ensue.datasets.passages.configurations import configurations
from ensue.errors import EnsueError
from ensue.records.items import Item

pytestmark = pytest.mark.slow


def read(tmp_path, content):
    path = tmp_path / "test.tsv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pairs(path, "en", "before")


@pytest.mark.parametrize(
    "content",
    [
        '12#3#6\t"One.\nTwo.\nThree."\tNA\t0\r\n',
        ' 12#3#6 \t" One.\nTwo.\nThree. "\t NA \t 0 \n',
        '\ufeff12#3#6\t"One.\r\nTwo.\r\nThree."\tNA\t0\t\r\n\r\n\t\t\t\r\n',
    ],
)
def test_a_row_becomes_an_item(tmp_path, content):
    expected = Item("12#3#6", ("One.", "Two.", "Three."), ("NA",), (0,), "12", "en", "before")
    assert read(tmp_path, content) == [expected]


def test_sentences_quoted_twice_lose_the_second_layer(tmp_path):
    (item,) = read(tmp_path, '7#10\t"""I said """"Go.""""""\nHe went."\t""" Later, rain."""\t1\n')
    assert (item.context, item.candidates) == (('I said "Go."', "He went."), ("Later, rain.",))


def test_quotation_marks_that_belong_to_the_text_stay(tmp_path):
    (item,) = read(tmp_path, '7#1#3\t"""Go.""\nThe film """" won."\t"""Stay."""\t1\n')
    assert (item.context, item.candidates) == (('"Go."', 'The film "" won.'), ('"Stay."',))


sentences = st.text('aé" \t#%\\\u2028', min_size=1).map(str.strip).filter(bool)


@given(document=sentences, text=st.lists(sentences, min_size=2, max_size=4))
@example(document="a", text=['"a ""b"""', "c"])
def test_what_is_written_reads_back_unchanged(tmp_path_factory, document, text):
    path = tmp_path_factory.getbasetemp() / "pairs.tsv"
    items = [Item(pair_id(document, 3), tuple(text[:-1]), (text[-1],), (1,), document, "en", "after")]
    write_pairs(path, items)
    assert read_pairs(path, "en", "after") == items


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no pairs"),
        ("<html>Not found</html>", "line 1: found 1 field"),
        ("id\tprompt\ttarget\tlabel\n", "line 1: the label is 'label'"),
        ('1#1\t"A.\nB."\tC.\t1\n1#5\t"A.\nB', "line 3: unexpected end of data"),
        ("1#1\tA.\t\t1\n", "line 1: the candidate is empty"),
        ("1#1\tA.\tB.\t1\n1#1\tC.\tD.\t0\n", "line 2: the id '1#1' is also on line 1"),
        ("1#1\tCosì.\tB.\t1\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, content, message):
    with pytest.raises(EnsueError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("language", ["en", "es", "fr", "it", "pt"])
@pytest.mark.parametrize("domain", ["ted", "wiki"])
def test_every_released_file(mirror, domain, language):
    documents = {"train": set(), "test": set()}
    prompts = {}
    for kind in configurations():
        for path in (mirror / "coherence" / domain / language / kind.released_folder).glob("*.tsv"):
            items = read_pairs(path, language, kind.side)
            half = {"train": 4000, "test": 400}[path.stem]
            assert Counter(item.labels for item in items) == {(0,): half, (1,): half}
            assert {len(item.context) for item in items} == {3}
            assert all(prompts.setdefault(item.id, item.context) == item.context for item in items)
            documents[path.stem].update(item.document for item in items)
    assert len(documents["test"]) >= 50
    assert documents["train"].isdisjoint(documents["test"])


def test_quotation_marks_in_the_released_files(mirror):
    ted = read_pairs(mirror / "coherence/ted/en/forward/10/test.tsv", "en", "after")
    wiki = read_pairs(mirror / "coherence/wiki/en/forward/10/test.tsv", "en", "after")
    assert (ted[0].id, ted[0].document, ted[0].context[0].count('"')) == ("484#368", "484", 2)
    assert (wiki[0].id, wiki[0].document, wiki[0].context[1].count('"')) == ("30549#6#6", "30549", 2)
