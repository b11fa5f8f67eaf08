import json
from pathlib import Path

import pytest

from corpora.wikipedia.dumps import start, villages, write_multistream
from corpus_reading import write
from ensue.cli import main
from ensue.corpora.drops import account_of
from in_process import build


def inspected(tmp_path, capsys, content, language="en"):
    assert main(["inspect", str(write(tmp_path / "a.txt", content)), "--language", language]) == 0
    return capsys.readouterr().err.splitlines()


def test_inspect_gives_the_share_kept_and_each_loss(tmp_path, capsys, caplog):
    assert inspected(tmp_path, capsys, "Clocks\n\nIt ran well. It \ufffd off. It was \ufffd.\n") == [
        "kept 33.3% of the text: 1 sentence, 12 characters",
        "dropped 2: sentence with words missing (2 sentences, 18 characters)",
        "    It … off.",
        "    It was ….",
        "dropped 1: heading or fragment (6 characters)",
        "    Clocks",
    ]
    assert caplog.messages == [
        "60% of the running text was lost, most of it as: sentence with words missing."
    ]


@pytest.mark.parametrize(
    ("language", "sentence", "warning"),
    [
        ("en", "Go on. ", "very short"),
        ("zh", "他走了很远，" * 30 + "。", "very long"),
        ("zh", "他回家了。", ""),
        ("en", "It ran on and on, " * 10 + "and stopped. ", ""),
    ],
)
def test_odd_lengths_are_judged_by_the_language(tmp_path, capsys, caplog, language, sentence, warning):
    inspected(tmp_path, capsys, sentence * 30, language)
    assert [warning in message for message in caplog.messages] == [True] * bool(warning)


def test_the_account_is_the_same_with_several_workers(tmp_path):
    dump, accounts = write_multistream(tmp_path, villages(20)), []
    for workers in (1, 2):
        documents, reading = start(dump, workers=workers)
        assert len(list(documents)) == 18
        accounts.append(account_of(reading.drops))
    assert accounts[0] == accounts[1]
    assert (accounts[0].lengths.total(), accounts[0].templates) == (36, {"seats": 18})


def test_the_card_has_the_account_and_follows_the_languages_file(elsewhere):
    texts = (
        "".join(f"Mwalimu {talk} alikuja siku {day}. " for day in range(40)) + "Mwisho <b *hapa*"
        for talk in range(8)
    )
    write(Path("a.jsonl"), "".join(json.dumps({"text": text}) + "\n" for text in texts))
    config = {"corpora": {"mine": {"format": "jsonl", "path": "a.jsonl", "language": "sw", "size": "max"}}}
    card = Path("results/mine/dataset/README.md")
    build(config, str(card))
    assert "Warning" not in card.read_text()
    write(Path("languages/sw.yaml"), "sentence_length: 300")
    build(config, str(card))
    assert "**Warning.** 100% of the sentences are very short" in card.read_text()
    assert "of the text: 320 sentences" in card.read_text()
    assert r"| unfinished sentence | 8 | 128 | Mwisho \<b \*hapa\* |" in card.read_text()
