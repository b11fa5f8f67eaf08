# ruff: noqa: E501  A case reads best on one line.
import pytest

from corpora.wikipedia.dumps import page, start, write_dump
from ensue.corpora.drops import account_of


def kept(folder, language, text, title=None):
    documents, reading = start(write_dump(folder, [page(1, text, title)]), language)
    return [sentence for document in documents for run in document.runs for sentence in run], reading.drops


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "他写-{zh-tw:軟體; zh-cn:软件;}-。-{H|zh-cn:甲;zh-tw:乙}-他姓-{R|于}-。", "他写软件。|他姓于。"),
        ("zh-TW", "他寫-{zh-hans:软件;zh-hant:[[軟體]]}-。", "他寫軟體。"),
        ("sr", "Град -{[[New York]]}- је велик. Ово је -{ {{lang|en|OK}} }-.", "Град New York је велик.|Ово је OK."),
        ("zh", "柏林（{{IPA|x}}，德语：Berlin）很大。{{来源请求}}它很老。", "柏林（德语：Berlin）很大。|它很老。"),
        ("vi", "Làng này nhỏ.\n[[Thể loại:Làng|Nhỏ]] [[Hình:A|nhỏ|Ảnh]]\nNó đẹp.", "Làng này nhỏ.|Nó đẹp."),
        ("de", "Es hat {{formatnum:12500.5}} Hektar.__KEIN_INHALTSVERZEICHNIS__", "Es hat 12.500,5 Hektar."),
        ("ru", "__БЕЗ_ОГЛАВЛЕНИЯ__Село мало.<ref>А</ref>Река близко.", "Село мало.|Река близко."),
        ("el", "Το χωριό είναι μικρό. Πού βρίσκεται;", "Το χωριό είναι μικρό.|Πού βρίσκεται;"),
        ("th", "หมู่บ้านนี้เล็ก\n\nมีวัดดังนี้:\n* วัดหนึ่ง", "หมู่บ้านนี้เล็ก"),
    ],
)  # fmt: skip
def test_pages_give_what_a_reader_sees(tmp_path, language, text, expected):
    assert kept(tmp_path, language, text)[0] == expected.split("|")


def test_a_disambiguation_page_is_known_by_its_shape(tmp_path):
    text = "Lipa on useita kyliä.\n* [[Lipa (Viro)]]\n* [[Uusi Lipa]], kylä\n{{Täsmennyssivu}}"
    assert kept(tmp_path, "fi", text, "Lipa") == ([], {"disambiguation page": 1})
    assert kept(tmp_path, "fi", text, "Kylät")[0] == ["Lipa on useita kyliä."]


def test_unknown_templates_are_ranked_by_the_sentences_that_they_cost(tmp_path):
    text = "{{Sanduku}}\n\nUna {{Idadi}} na {{idadi}}. Ni mji.{{Chanzo}} Uko {{umbali|3}} na {{idadi}}. Ni {{idadi}}."
    sentences, drops = kept(tmp_path, "sw", text)
    assert sentences == ["Ni mji."]
    assert account_of(drops).costliest_templates() == [("idadi", 3), ("umbali", 1)]
    assert account_of(drops).losses["sentence with an unknown template"].examples[1] == (
        "Uko {{umbali}} na {{idadi}}."
    )
