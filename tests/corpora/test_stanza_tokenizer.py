"""Stanza's own download and pipeline code, on a tiny tokenizer served from this machine."""

import hashlib
import json
import random
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from corpus_reading import write
from ensue.corpora.segmentation import Segmenter, stanza_tokenizer
from ensue.errors import EnsueError

stanza = pytest.importorskip("stanza")


def train(sentences, folder, steps):
    from stanza.models import tokenizer

    def labels(sentence):
        ends = {token.end() - 1 for token in re.finditer(r"\w+|\S", sentence)}
        return "".join("1" if at in ends else "0" for at in range(len(sentence) - 1)) + "2"

    paragraphs = [sentences[at : at + 5] for at in range(0, len(sentences), 5)]
    text, gold = folder / "train.txt", folder / "train.labels"
    text.write_text("\n\n".join(" ".join(each) for each in paragraphs), encoding="utf-8")
    gold.write_text("\n\n".join("0".join(map(labels, each)) for each in paragraphs))
    settings = {"txt_file": text, "label_file": gold, "dev_txt_file": text, "dev_label_file": gold}
    settings |= {"lang": "en", "shorthand": "en_tiny", "save_dir": folder / "en/tokenize"}
    settings |= {"save_name": "tiny.pt", "steps": steps, "lr0": 0.02, "batch_size": 8, "device": "cpu"}
    settings |= {"emb_dim": 16, "hidden_dim": 16, "dropout": 0, "unit_dropout": 0, "feat_unit_dropout": 0}
    settings["mwt_json_file"] = write(folder / "contractions.json", "[]")
    tokenizer.main([f"--{name}={value}" for name, value in settings.items()])


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    choose = random.Random(0).choice
    subjects, objects = ["The cat", "A dog", "She", "My aunt", "We"], ["the bell", "a clock", "it", "him"]
    sentences = [
        f"{choose(subjects)} {choose(['saw', 'heard', 'sold'])} {choose(objects)}{choose('..?')}"
        for _ in range(200)
    ]
    folder = tmp_path_factory.mktemp("tiny")
    train(sentences, folder, steps=60)
    return folder


@pytest.fixture
def publish(tmp_path):
    """Serve a trained model as Stanza's site does, and return the address of the model list."""
    site = tmp_path / "site"
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"

    def publish(trained, md5=None):
        shutil.copytree(trained / "en", site / "en")
        md5 = md5 or hashlib.md5((site / "en/tokenize/tiny.pt").read_bytes()).hexdigest()
        english = {"tokenize": {"tiny": {"md5": md5}}, "pos": {"large": {"md5": "unused"}}}
        english["packages"] = {"default": {"tokenize": "tiny", "pos": "large"}}
        listing = site / f"resources_{stanza.__resources_version__}.json"
        listing.write_text(json.dumps({"url": url + "/{lang}/{filename}", "en": english}))
        return url

    publish.site = site
    yield publish
    server.shutdown()
    server.server_close()


def test_a_fetched_model_splits_without_its_server_and_loads_once(tiny, publish, tmp_path, monkeypatch):
    models = tmp_path / "models"
    stanza_tokenizer.fetch("en-GB", models, publish(tiny))
    assert sorted(path.name for path in models.rglob("*.*")) == ["resources.json", "tiny.pt"]
    shutil.rmtree(publish.site)
    monkeypatch.setattr("requests.get", lambda *_, **__: pytest.fail("went to the network"))
    paragraphs = ["She saw it. A dog heard him? We sold a clock.", "", " ", "My aunt sold the bell."]
    assert Segmenter("en", splitter="stanza", models=models).split(paragraphs) == [
        ["She saw it.", "A dog heard him?", "We sold a clock."],
        [],
        [],
        ["My aunt sold the bell."],
    ]
    monkeypatch.setattr(stanza, "Pipeline", None)
    with_abbreviation = Segmenter("en", ("it",), "stanza", models)
    assert with_abbreviation.split(["She saw it. We sold him."]) == [["She saw it. We sold him."]]
    odd = "We  saw 😀 é\xa0it.\n\nShe sold " + "x" * 300 + "."
    assert "".join("".join(with_abbreviation.split([odd])[0]).split()) == "".join(odd.split())


def test_a_wrong_checksum_leaves_no_model(tiny, publish, tmp_path):
    with pytest.raises(EnsueError, match="Could not download"):
        stanza_tokenizer.fetch("en", tmp_path / "models", publish(tiny, md5="0" * 32))
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_a_language_that_stanza_lacks_is_named(tiny, publish, tmp_path):
    with pytest.raises(EnsueError, match="no tokenizer for the language 'sw'"):
        stanza_tokenizer.fetch("sw", tmp_path / "models", publish(tiny))


def test_an_empty_model_folder_is_named(tmp_path):
    with pytest.raises(EnsueError, match="holds no Stanza tokenizer"):
        Segmenter("en", splitter="stanza", models=tmp_path).split(["Hello."])


def test_a_model_trained_on_real_sentences_finds_unseen_ones(samples, publish, tmp_path):
    gold = (samples / "sentences/en.txt").read_text(encoding="utf-8").splitlines()
    train(gold[:500], tmp_path, steps=150)
    stanza_tokenizer.fetch("en", tmp_path / "models", publish(tmp_path))
    paragraphs = [" ".join(gold[at : at + 5]) for at in range(800, 1000, 5)]
    split = Segmenter("en", splitter="stanza", models=tmp_path / "models").split(paragraphs)
    assert [" ".join(sentences).replace(" ", "") for sentences in split] == [
        paragraph.replace(" ", "") for paragraph in paragraphs
    ]
    assert sum(sentence in gold for sentences in split for sentence in sentences) >= 160
