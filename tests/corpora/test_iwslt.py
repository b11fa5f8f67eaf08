import pytest

from corpus_reading import read, write
from ensue.corpora.formats import iwslt
from ensue.errors import EnsueError

SET = """<mteval><srcset srclang="french"><doc docid="9"><description>Not spoken.</description>
<title>Clocks</title><seg id="1">  I mend  clocks. It is slow. </seg><seg id="2"> Thanks. </seg></doc>
</srcset></mteval>"""
TALK = {"9": [["I mend clocks.", "It is slow.", "Thanks."]]}


def test_each_talk_once_and_only_as_spoken(tmp_path):
    for name in ("fr-en.en", "fr-en.fr"):
        write(tmp_path / f"IWSLT16.TED.tst2010.{name}.xml", SET)
    write(tmp_path / "IWSLT16.TED.tst2010.it-en.en.xml", SET.replace("Thanks", "Thank you"))
    drops = {"track in another language (fr)": 1, "copy of an earlier document": 1}
    assert read(iwslt, tmp_path) == (TALK, drops)
    with pytest.raises(EnsueError, match="translated track"):
        read(iwslt, tmp_path, "fr")
    assert read(iwslt, tmp_path, "fr", translations=True)[0] == TALK


def test_tedx_sets_were_spoken_in_the_source_language(tmp_path):
    for side in ("de", "en"):
        write(tmp_path / f"IWSLT16.TEDX.dev2012.de-en.{side}.xml", SET)
    assert read(iwslt, tmp_path, "de")[0] == TALK
    with pytest.raises(EnsueError, match="translated track"):
        read(iwslt, tmp_path, "en")


def test_training_files(tmp_path):
    talks = [
        f"<url>x</url>\n<talkid>{id}</talkid>\n<title>T</title>\n{text}\n<reviewer></reviewer>\n"
        for id, text in [(1, "R&D is slow.\nVery slow."), (2, "Hello.")]
    ]
    path = write(tmp_path / "train.tags.fr-en.en", "".join(talks))
    assert read(iwslt, path)[0] == {"1": [["R&D is slow.", "Very slow."]], "2": [["Hello."]]}


@pytest.mark.parametrize(
    ("content", "message"),
    [(SET[:-12], "cut short"), ("<html><p>Gone</p></html>", "HTML page"), ("<feed/>", "no IWSLT talks")],
)
def test_unusable_files(tmp_path, content, message):
    with pytest.raises(EnsueError, match=message):
        read(iwslt, write(tmp_path / "a.xml", content))


def test_real_talks(samples):
    runs, _ = read(iwslt, samples / "iwslt")
    assert [len(talk) for talk in runs.values()] == [1] * 11
    assert runs["779"][0][2] == "There is a huge wave of interest in happiness, among researchers."
