from pathlib import Path

import pytest

from corpus_reading import write
from ensue.corpora.languages import data
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.wikipedia.clean.table import load_table
from ensue.errors import EnsueError
from ensue.records.repeated_keys import refuse_repeated_keys


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "桥很窄。|2003年，它被加宽了！|“真的吗？”他问。|她点点头。"),
        ("zh", "他写了《谁来了？》一书。|书重３．５公斤。"),
        ("zh", "他说：“走吧。”|我们就走了。|“快跑！”小明大声喊道。"),
        ("ja", "「もう帰ろう！」と姉が叫んだ。|とても寒かった。|本当？と聞いた。|3人で帰った。"),
        ("ko", '그는 "집에 가자."라고 말했다.| 1990년에 떠났다.'),
        ("de", "Am 3. Oktober kam Ludwig XIV. nach Köln.| Er wurde 21.| Dann ging er z. B. zur 2. Messe."),
        ("de", "„Wer ist da?“, fragte sie.| Nr. 5 war da.| 12 Männer sah der Dipl.-Ing. Kurz."),
        ("hu", "A várat IV. Béla építtette.| A 13. században leégett."),
        ("cs", "Hrad vznikl ve 14. století.| Založil jej Karel IV.| Dnes je prázdný."),
        ("fi", "Hän syntyi 5. toukokuuta.| Talo on vanha."),
        ("tr", "Okul 19. Yüzyıl başında açıldı.| I. Murat geldi."),
        ("ru", "Он жил на ул. Мира в г. Томске.| Там были книги и т. д.| Проф. А. С. Иванов уехал."),
        ("ru", "— Стой! — крикнула мать.| Он остановился."),
        ("hi", "डॉ. शर्मा और प्रो. वर्मा आए।| ए. पी. जे. कलाम बोले।| वे 1990 ई. में गए।"),
        ("bn", "ড. রহমান এসেছেন।| তিনি শিক্ষক।"),
        ("id", "Ny. Sari tinggal di Jl. Melati No. 5.| Ia membeli gula, teh, dll.| Harganya Rp. 5.000."),
        ("ar", "وصل د. أحمد إلى شارع Straße des 17. Juni أمس.| هل رأيته؟| نعم."),
        ("ur", "وہ گھر گیا۔| کیا تم آؤ گے؟| ہاں۔"),
        ("el", "Πού είσαι;| Είμαι εδώ."),
        ("hy", "Նա եկավ։| Մենք գնացինք։"),
        ("am", "ልጁ መጣ።| እኛ ሄድን።"),
        ("km", "គាត់ទៅផ្សារ។| ខ្ញុំនៅផ្ទះ។"),
        ("my", "သူ၏ အိမ်တွင် ကြောင်၊ ခွေး ရှိသည်။| ကျွန်တော် သွားသည်။"),
        ("ka", "ის მოვიდა.| ჩვენ წავედით."),
        ("es", "—¿Vienes? —preguntó Ana.| Él calló."),
        ("fr", "« Viens ! » cria-t-elle.| Il vint."),
        ("en", '"Why?" Alice asked.| "Can you help?"| What doctor says that, really?'),
        ("en", 'It is the "lovely love. "| And then it ends.'),
        ("it", "Si dice AAA (triple A).| Di solito no."),
    ],
)
def test_splits_where_a_reader_would(language, text):
    assert Segmenter(language).split([text.replace("|", "")]) == [[each.strip() for each in text.split("|")]]


@pytest.mark.parametrize("marks", ["()", "[]", "“”", "«»", "「」", "（）", '""', "{}"])
def test_a_mark_that_is_closed_much_later_swallows_nothing(marks):
    middle = [f"The clock number {number} ran well." for number in range(200)]
    sentences = [f"It began {marks[0]}badly.", *middle, f"It ended{marks[1]} there."]
    assert Segmenter("en").split([" ".join(sentences)]) == [sentences]


@pytest.mark.parametrize(
    ("language", "least"), {"ar": 98, "de": 98, "hi": 98, "ru": 98, "zh": 98, "id": 96, "th": 35}.items()
)
def test_gold_sentences_come_out_whole(samples, language, least):
    lines = (samples / f"sentences/{language}.txt").read_text(encoding="utf-8").splitlines()
    groups = [lines[at : at + 5] for at in range(0, len(lines), 5)]
    found = Segmenter(language).split([("" if language == "zh" else " ").join(each) for each in groups])
    whole = sum(line in got for group, got in zip(groups, found, strict=True) for line in group)
    assert 100 * whole / len(lines) >= least


def test_a_study_adds_and_extends_languages(elsewhere, caplog):
    write(Path("languages/sw.yaml"), "abbreviations: [Dk., Bw]\ntemplates: {chanzo: ''}")
    write(Path("languages/de-CH.yml"), "\ufeffabbreviations:\r\n  - Gde\r\nopeners:\r\n")
    assert Segmenter("sw").split(["Dk. Juma yupo. Bw. Ali hayupo."]) == [
        ["Dk. Juma yupo.", "Bw. Ali hayupo."]
    ]
    assert load_table("sw").rule("Chanzo") == ("",)
    assert {"Gde", "bzw"} <= Segmenter("de_CH").data.abbreviations
    assert "Gde" not in Segmenter("de").data.abbreviations
    assert not caplog.records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("abreviations: [Dk]", "unknown key 'abreviations'"),
        ("abbreviations: Dk", "must be a list"),
        ("abbreviations: [no]", "with quotes"),
        ("sentence_length: 0", "above 0"),
        ("script: latin", "such as Latn"),
        ("- Dk", "must hold keys"),
        ("abbreviations: [Dk", "not YAML"),
        ("sounds: [a]\nsounds: [b]", "sounds"),
    ],
)
def test_a_fault_in_a_languages_file_is_named(elsewhere, content, message):
    write(Path("languages/sw.yaml"), content)
    with pytest.raises(EnsueError, match=message):
        Segmenter("sw")


def test_the_bundled_files_are_sound():
    files = list(Path(data.__file__).parent.glob("*.yaml"))
    assert len(files) > 10
    for file in files:
        refuse_repeated_keys(file.read_bytes(), file.name)
        assert load_table(file.stem).rule("nowrap") == ("{1}",)
