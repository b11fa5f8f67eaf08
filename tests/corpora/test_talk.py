import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.speech.talk import talk_from_captions, talk_from_segments


def talk(text, language="en", build=talk_from_captions):
    reading = Reading(Segmenter(language))
    return build("id", "title", text.split("\n"), reading), dict(reading.drops)


@pytest.mark.parametrize(
    ("captions", "expected"),
    [
        ("It ran.\n(Ball squeaks)\nIt stopped. (Dog barks) I left.", "It ran.|It stopped.|I left."),
        ("I sold it\n(Dog barks)\nto a barber (laughter).", "I sold it to a barber."),
        ("I sold it (DOOR SLAMS) to him [Applause] today.", "I sold it to him today."),
        ("It was (Hesitant applause) fine.\n(door slams)\nGo.", "It was fine.|Go."),
        ('Listen. (Music: "Tiger Rag") (Audience: Yes.) Good.', "Listen.|Good."),
        ('Look.\n["A slide. With\ntwo lines"].\n[Anna] It is true.', "Look.|It is true."),
        ("[It's] one of [the] best.", "It's one of the best."),
        ("Chris Anderson: Why?\nAnna: Because --\nCA: Thanks.BL: Yes.", "Why?|Because --|Thanks.|Yes."),
        ("(Video) Man 2: Hello.\nVideo: Girl: Hi.\nDr. Ann Lee (offscreen): Go.", "Hello.|Hi.|Go."),
        (">> JOHN: Ready?\n>> Yes.\n-Sure? - Quite.", "Ready?|Yes.|Sure?|Quite."),
        ("Translator: Ann de Lee\nReviewer: TED Translators admin\nHello.", "Hello."),
        ("Hello.\nSubtitles by the Amara.org community\nSynced and corrected by foo_99", "Hello."),
        ('<font color="red">I&#39;m</font> <v Ann>here<br>now &amp;amp; then.', "I'm here now & then."),
        ("One.\n♪♪\nTwo.\n♪ (music) ♪\nThree.", "One.|Two.|Three."),
        ("A dull film — (Laughter) — of a snail.", "A dull film — of a snail."),
        ("A well-\nknown clock.", "A well-known clock."),
        (
            "I saw it.\nand then I left. iPods were new. Yes.",
            "I saw it. and then I left.|iPods were new.|Yes.",
        ),
    ],
)
def test_what_is_not_speech_goes_and_leaves_one_run(captions, expected):
    assert talk(captions)[0].runs == (tuple(expected.split("|")),)


@pytest.mark.parametrize(
    "sentence",
    [
        "The shop\n(my first music job)\nopened in Lyon (France) with a 401(k).",
        "He works at the agency (NASA) now.",
        "(This was long before phones.)",
        "Fact: We never talked.",
        "Number two: Be kind.",
        "DNA: the molecule of life.",
        "I moved to\nNew York: A fine place.",
        "Translation: we were broke.",
        "Translation by machines is hard.",
        "It fell to\n-5 degrees\n-- or less.",
        "If x < 3 and y > 4, ask R&D for Q&notes.",
        'Einstein: "Imagination matters."',
    ],
)
def test_speech_that_looks_like_markup_stays(sentence):
    document, drops = talk(sentence)
    assert (document.runs, drops) == (((sentence.replace("\n", " "),),), {})


@pytest.mark.parametrize(
    "lost",
    [
        "♪ La la,\nla la. ♪\n♪ Tra la ♪",
        "♪ La la\n♪ Tra la\n♪ Ho ho",
        "He took the [unclear] home.",
        "Caf\ufffd is open.",
    ],
)
def test_lost_words_break_the_run_and_count_as_a_sentence(lost):
    document, drops = talk(f"One is here.\n{lost}\nTwo is here.")
    assert (document.runs, document.starts) == ((("One is here.",), ("Two is here.",)), (0, 2))
    assert sum(drops.values()) == 1


def test_drops_are_counted_by_reason():
    _, drops = talk("Transcriber: Ann Lee\nHost: Hi. (Applause)\n(Laughter)\n♪ La ♪\nBye.")
    assert drops == {"credit": 1, "speaker label": 1, "sound marker": 2, "song": 1}


def test_scripts_without_spaces_join_without_one():
    assert talk("我修\n钟表。（笑声）\n工作很慢。", "zh")[0].runs == (("我修钟表。", "工作很慢。"),)


def test_segments_end_sentences_unless_they_are_unfinished():
    document, _ = talk(
        'He said, "Leave.\nNow."\nI met Dr.\nLee and\nher son. We ate.', build=talk_from_segments
    )
    assert document.runs == (('He said, "Leave.', 'Now."', "I met Dr. Lee and her son.", "We ate."),)


def test_a_closing_note_on_the_next_segment_ends_the_song():
    document, _ = talk("Ouçam.\n♪ Lá lá.\nLá lá lá.\n♪ Salve, família.", "pt", talk_from_segments)
    assert document.runs == (("Ouçam.",), ("Salve, família.",))


def test_credits_that_run_into_the_talk_take_its_first_sentence():
    text = "Traduttore: Anna Rossi Revisore: Luca Neri Oggi parlo di orologi e di molle.\nSono lenti."
    assert talk(text, "it", talk_from_segments)[0].runs == (("Sono lenti.",),)


@given(
    st.lists(st.sampled_from([*'()[]♪-:.?" \n', "Host", "Laughter", "go", "Go", "unclear", "<i>"])).map(
        "".join
    )
)
def test_any_text_gives_tidy_sentences(text):
    for build in (talk_from_captions, talk_from_segments):
        for run in talk(text, build=build)[0].runs:
            assert all(each == " ".join(each.split()) and not set(each) & set("♪\ufffd") for each in run)
