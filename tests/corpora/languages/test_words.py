import pytest

from ensue.corpora.words import spaced_words, whole_words, words, words_and_marks
from ensue.datasets.groups import groups_of
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.metrics.endings.rouge import rouge
from ensue.metrics.frequencies import ngram_counts
from ensue.records.items import Item


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("小林摘下了番茄iPhone15。", "小林 摘下 了 番茄 iphone15"),
        ("私はコーヒーが好き", "私 は コーヒー が 好き"),
        ("ผมชอบกินข้าว", "ผม ชอบ กิน ข้าว"),
        ("किताबें पढ़ना।", "किताबें पढ़ना"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("An\u0303o, teman-teman_2!", "año teman teman 2"),
    ],
)
def test_words_of_any_script(text, expected):
    assert words(text) == expected.split()


def test_the_other_ways_to_cut_agree_on_scripts_without_spaces():
    text = "Teman-teman, 番茄开花。"
    assert whole_words(text) == ["Teman-teman", "番茄", "开花"]
    assert words_and_marks(text) == ["teman", "-", "teman", ",", "番茄", "开花", "。"]
    assert spaced_words(text) == ["teman-teman,", "番茄", "开花"]


def test_metrics_count_the_same_words():
    assert rouge("番茄开花", "番茄结果", "rouge1") == 0.5
    assert rouge("किताब", "कुतुब", "rouge1") == 0
    assert ngram_counts(["番茄开花。"], 2) == {"番茄 开花": 1}


def test_duplicates_without_spaces():
    def story(context):
        return Item("a", (context,), ("好。", "不好。"), (1, 0), context, "zh")

    first = "小林在春天买了一盆番茄，他每天早上给它浇水。"
    stories = [story(first), story("火车晚点两小时。"), story(first.replace("早上", "晚上"))]
    groups = groups_of(stories, 0.8)
    assert groups[0] == groups[2] != groups[1]
    assert duplicate_key(story(first.replace("，", " "))) == duplicate_key(stories[0])
