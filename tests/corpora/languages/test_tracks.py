# ruff: noqa: E501  A case reads best on one line.
import pytest

from corpus_reading import read, sentences, write
from ensue.corpora.formats import infer_language, subtitles
from ensue.errors import EnsueError


def srt(cues):
    """Cues are parted by `|`, and their lines by `/`."""
    return "".join(
        f"{at + 1}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{cue.replace('/', chr(10))}\n\n"
        for at, cue in enumerate(cues.split("|"))
    )


@pytest.mark.parametrize(
    ("language", "cues", "expected"),
    [
        # Few full stops.
        ("zh", "你们养过猫吗？|我养过一只|如果下雨，|它就/不出门|（笑声）|它很懒", "你们养过猫吗？|我养过一只|如果下雨，它就不出门|它很懒"),
        ("zh", "我们在河边|种了很多|很高的树。|它们活了。", "我们在河边种了很多很高的树。|它们活了。"),
        ("ja", "私は「行く」|と言いました|外は雨でした|傘がありません", "私は「行く」と言いました|外は雨でした|傘がありません"),
        ("ar", "ولدت في قرية|كان أبي فلاحا،|وكانت أمي معلمة|ثم رحلنا", "ولدت في قرية|كان أبي فلاحا، وكانت أمي معلمة|ثم رحلنا"),
        ("ko", "저는 시골에서 자랐어요|매일 걸어 다녔어요", "저는 시골에서 자랐어요|매일 걸어 다녔어요"),
        ("th", "(เสียงหัวเราะ)|พิธีกร: สวัสดีครับ|ผมเลี้ยงผึ้ง", "สวัสดีครับ|ผมเลี้ยงผึ้ง"),
        ("es", "Nací en un pueblo|Mi casa estaba/junto al río|y era fría|Luego nos fuimos.", "Nací en un pueblo|Mi casa estaba junto al río y era fría|Luego nos fuimos."),
        ("en", "I went to|Paris with|Anna and|Robert Lee.|We ate.", "I went to Paris with Anna and Robert Lee.|We ate."),
        # Two languages.
        ("ja", "私は猫が/I like|好きです。/cats.|iPadも好きです。/And iPads.", "私は猫が好きです。|iPadも好きです。"),
        ("en", "我喜欢/I like|猫。/cats.|你呢？/And you?", "I like cats.|And you?"),
        ("ru", "I like cats./Я люблю кошек.|They sleep./Они спят.", "Я люблю кошек.|Они спят."),
        ("zh", "猫が好き。/我喜欢猫。|犬も好き。/也喜欢狗。", "我喜欢猫。|也喜欢狗。"),
        ("sr", "Volim mačke.|One spavaju.", "Volim mačke.|One spavaju."),
        ("zh", "我买了一台|iPhone|送给她。", "我买了一台 iPhone 送给她。"),
        # Right to left.
        ("ar", "،عندما وصلنا/.كان الباب مغلقا|!افتح الباب -|؟من هناك", "عندما وصلنا، كان الباب مغلقا.|افتح الباب!|من هناك؟"),
        ("he", "חיכינו...|...והוא בא.", "חיכינו...והוא בא."),
        # Labels and markers.
        ("zh", "李明：你好吗？|王芳（记者）：我很好。|他说：“走吧。”|原因是：太冷了。", "你好吗？|我很好。|他说：“走吧。”|原因是：太冷了。"),
        ("ja", "田中：こんにちは。|【拍手】|ナレーター：朝が［音楽］来た。", "こんにちは。|朝が来た。"),
        ("zh", "CA：为什么？|我们（观众大笑）都走了。|那家店（我的第一份音乐工作）关了。", "为什么？|我们都走了。|那家店（我的第一份音乐工作）关了。"),
        ("ar", "سمير: كيف حالك؟|ليلى: أنا بخير. (ضحك)", "كيف حالك؟|أنا بخير."),
        ("en", "It fell. (Laughs]|We left [Applause) early.|[door slams)|It lies in [0, 1).", "It fell.|We left early.|It lies in [0, 1)."),
        # Credits.
        ("en", "We left.|Subtitles by the volunteers", "We left."),
        ("en", "Captions by our wonderful viewers.|We left.", "We left."),
        ("fr", "Nous partons.|Sous-titres réalisés par des bénévoles", "Nous partons."),
        ("de", "Wir gehen.|Untertitel im Auftrag des Senders, 2020", "Wir gehen."),
        ("pt", "Legendas pela comunidade|Nós saímos.", "Nós saímos."),
        ("zh", "翻译：王小明 校对：李华|我们走了。|字幕由志愿者提供", "我们走了。"),
        ("pl", "Tłumaczenie: Anna Nowak/Korekta: Jan Lis|Naprawiam zegary.", "Naprawiam zegary."),
        ("fa", "مترجم: علی رضایی/بازبین: سارا احمدی|من ساعت تعمیر می‌کنم.", "من ساعت تعمیر می‌کنم."),
        ("en", "Subtitles by the volunteers|help deaf viewers.", "Subtitles by the volunteers help deaf viewers."),
        ("en", "Subtitles help many people.|Host: Anna Lee", "Subtitles help many people.|Anna Lee"),
    ],
)  # fmt: skip
def test_tracks_give_their_speech(tmp_path, language, cues, expected):
    runs, _ = read(subtitles, write(tmp_path / "a.srt", srt(cues)), language)
    assert sentences(runs) == expected.split("|")


@pytest.mark.parametrize(
    ("language", "cues"),
    [
        ("en", "so we went to|Paris and then we|saw the|river"),
        ("zh", "我们<00:00:00.500>去了|河边然后|看到了"),
    ],
)
def test_automatic_captions_are_still_refused(tmp_path, language, cues):
    with pytest.raises(EnsueError, match="without punctuation"):
        read(subtitles, write(tmp_path / "a.srt", srt(cues)), language)


def test_the_language_in_a_name():
    names = ["a.pt-BR.srt", "a.zh-Hans.vtt", "a.es-419.sdh.srt.gz", "a.fre.srt", "a.final.srt"]
    assert [infer_language(name, "subtitles") for name in names] == ["pt", "zh", "es", "fr", None]


def test_a_code_page_is_named_and_never_guessed(tmp_path):
    path = write(tmp_path / "a.srt", srt("我们走了。").encode("gb18030"))
    assert sentences(read(subtitles, path, "zh", encoding="GB18030")[0]) == ["我们走了。"]
    with pytest.raises(EnsueError, match="is not text in utf-8"):
        read(subtitles, path, "zh", encoding="utf-8")
    for wrong in ("chinese-7", "base64"):
        with pytest.raises(EnsueError, match="Unknown encoding"):
            read(subtitles, tmp_path, "zh", encoding=wrong)


def test_only_a_few_bad_files_are_named(tmp_path, caplog):
    write(tmp_path / "good.srt", srt("We left."))
    for number in range(30):
        write(tmp_path / f"{number}.srt", "No cues.")
    assert read(subtitles, tmp_path)[1] == {"unreadable file": 30}
    assert caplog.messages[5:] == ["In all, 30 files were skipped."]
