import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.wikipedia.dumps import page, read_all, write_dump
from ensue.corpora import wikipedia
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.errors import EnsueError


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")

    def runs(text, language="en", **options):
        documents, _ = read_all(write_dump(folder, [page(1, text)]), language, **options)
        return [list(run) for document in documents for run in document.runs]

    return runs


@pytest.mark.parametrize(
    ("language", "wikitext", "sentence"),
    [
        ("en", "He is {{convert|6|ft|2|in|m}} tall.", "He is 6 feet 2 inches tall."),
        ("en", "It is a {{convert|1150|mi|km|adj=on}} trail.", "It is a 1,150 mile trail."),
        ("en", "It covers {{convert|20|-|30|km2|0}}.", "It covers 20–30 km²."),
        ("en", "{{As of|2010|5}}, it stood.", "As of May 2010, it stood."),
        ("en", "It stood {{as of|2010|lc=y}}.", "It stood as of 2010."),
        ("en", "It has 10<sup>6</sup> m<sup>3</sup> of {{chem|H|2|O}}.", "It has 10⁶ m³ of H₂O."),
        ("en", "It holds {{val|6.2|e=18}} of them.", "It holds 6.2 × 10¹⁸ of them."),
        ("en", "''Time''{{'s}} [[a|''own'']] [http://example.org view] won.", "Time's own view won."),
        ("en", "Ann ({{IPAc-en|æ|n}}; born May 1, 1950) sings.", "Ann (born May 1, 1950) sings."),
        ("en", "Ann (pronounced {{IPA|an}}) sings.", "Ann sings."),
        (
            "en",
            "Rain falls <ref>Book.</ref>, or {{Template:Nowrap|so}} we hear.",
            "Rain falls, or so we hear.",
        ),
        ("en", "Rain falls\n<!-- note -->\nin May.[[Jamii:Rain]]", "Rain falls in May."),
        ("en", "[[Faili:x|thumb|A view.]] Rain falls in May.", "Rain falls in May."),
        ("en", "{{Box\n| a = b\n}}Rain falls when 1 < 2.", "Rain falls when 1 < 2."),
        ("fr", "Le {{date|1|5|1900}}, il a {{unité|3797.5|km|2}}.", "Le 1er mai 1900, il a 3 797,5 km²."),
        ("fr", "Il vit au {{XIXe siècle}}<ref>a</ref>{{,}}<ref>b</ref>.", "Il vit au XIXe siècle."),
        ("fr", "Il vit {{refnec|à Paris}} en été.", "Il vit à Paris en été."),
        ("it", "Dista {{M|32,7|k|m}} da S. Pietro.", "Dista 32,7 km da S. Pietro."),
        (
            "it",
            "Nel 49 a.C. passò l''''Adige''' con G. B. Rossi.",
            "Nel 49 a.C. passò l'Adige con G. B. Rossi.",
        ),
        ("es", "Nace en el {{siglo|v|a|s}} en Roma.", "Nace en el siglo V a. C. en Roma."),
        ("ja", "'''東京'''は[[日本]]の首都である。", "東京は日本の首都である。"),
        ("ka", "თბილისი დედაქალაქია.", "თბილისი დედაქალაქია."),
    ],
)
def test_renders(clean, language, wikitext, sentence):
    assert clean(wikitext, language) == [[sentence]]


@pytest.mark.parametrize(
    ("middle", "reason"),
    [
        ("{{Mayor}} leads it.", "an unknown template"),
        ("It is led by {{Mayor}}.", "an unknown template"),
        ("It is led by\n{{Mayor}}\nSmith.", "an unknown template"),
        ("It has {{nowrap|{{Seats}} seats}} (or so).", "an unknown template"),
        ("It gives {{convert|57|koilbbl/d}} of oil.", "an unknown template"),
        ("It is long ({{Length}}).", "an unknown template"),
        ("It is <math>x. Y</math> wide.", "a formula"),
        ("It is 2<sup>n</sup> wide.", "a formula"),
        ("The sound {{IPA|a}} is rare.", "a pronunciation or coordinates"),
        ("The sign [[File:a.svg|9px]] is rare.", "an image or a bare link"),
        ("The link]] is broken.", "leftover markup"),
    ],
)
def test_a_hole_costs_one_sentence_and_keeps_its_place(tmp_path, middle, reason):
    (document,), reading = read_all(write_dump(tmp_path, [page(1, f"Rain falls. {middle} Snow melts.")]))
    assert (document.runs, document.starts) == ((("Rain falls.",), ("Snow melts.",)), (0, 2))
    assert reading.drops == {f"sentence with {reason}": 1}


@pytest.mark.parametrize(
    "between",
    [
        "{{Mystery}} ",
        "\n{{Mystery}}\n",
        "<blockquote>A quotation.</blockquote>",
        "<br>",
        "\n* An item is here.\n",
        "\n{|\n|\n{|\n|}\nA cell is here.\n|}\n",
        "\n{|\nA cell is here.\n{{end}}\n== Next ==\n",
        "<ref>A note that never ends.\n",
        "\n:<math>x</math>\nwhere x is small.\n\n",
    ],
)
def test_nothing_is_joined_across_a_block(clean, between):
    assert clean(f"Rain falls.{between}Snow melts.") == [["Rain falls."], ["Snow melts."]]


def test_mends_missed_cuts(clean):
    assert clean("Vi sono api. La via ha 3 km.<ref>a</ref>Poi parla l'on. La Malfa.", "it") == [
        ["Vi sono api.", "La via ha 3 km.", "Poi parla l'on. La Malfa."]
    ]


def test_a_users_abbreviation_is_never_cut(tmp_path):
    reading = Reading(Segmenter("en", abbreviations=("Ed.",)))
    (document,) = wikipedia.read(write_dump(tmp_path, [page(1, "See Ed. The first.")]), reading)
    assert document.runs == (("See Ed. The first.",),)


def test_users_extend_and_override_the_table(clean, tmp_path):
    text = "Tuna {{Viti_vya|1200}} tangu {{tarehe|2|1}}. Ni {{nowrap|mji}} mdogo."
    templates = {"viti vya": "viti {1:number}", "/tare.*/": "{1} {2:month}", "nowrap": None}
    templates |= {"_months": ["Januari"], "_thousands": ","}
    assert clean(text, "sw", templates=templates) == [["Tuna viti 1,200 tangu 2 Januari."]]
    (tmp_path / "more.yaml").write_text('seats: "nine"')
    assert clean("It has {{seats}}.", templates=str(tmp_path / "more.yaml")) == [["It has nine."]]


@pytest.mark.parametrize(
    "templates",
    [
        {"a": {1: None}},
        {"a": "{1:loud}"},
        {"a": "@magic"},
        {"_days": []},
        {"_months": "May"},
        {"/(/": ""},
        ["a"],
    ],
)
def test_a_faulty_table_is_refused(clean, templates):
    with pytest.raises(EnsueError, match="templates"):
        clean("Rain falls.", templates=templates)


PIECES = [
    "Rain falls.",
    " ",
    "\n",
    "Snow",
    "''",
    "'''",
    "{{",
    "}}",
    "[[",
    "]]",
    "|",
    "{{x}}",
    "(",
    ")",
    "<ref>",
]
PIECES += [
    "</ref>",
    "<!--",
    "-->",
    "\n{|",
    "\n|}",
    "{{IPA|a}}",
    "<math>a</math>",
    "&amp;",
    "==",
    "{{val|",
    ":",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_no_markup_or_stand_in_ever_comes_out(clean, pieces):
    for sentence in (sentence for run in clean("".join(pieces)) for sentence in run):
        assert sentence.isascii() and sentence == " ".join(sentence.split())
        assert not any(sign in sentence for sign in ("{", "}", "[[", "]]", "|", "''", "<", "Zqx", "&amp;"))


def test_a_bracket_after_a_name_with_an_exclamation_mark_stays_in_its_sentence(clean):
    sentences = ["The game was called Gnip! (Ping spelt backwards).", "It sold well."]
    assert clean(" ".join(sentences)) == [sentences]
