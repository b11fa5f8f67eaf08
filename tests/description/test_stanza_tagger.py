"""Stanza's own download and pipeline code, on a tiny tagger served from this machine."""

import hashlib
import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from threading import Thread

import pytest
import stanza
from stanza.models import tagger as stanza_training

from ensue.errors import EnsueError
from ensue.models.tagging.stanza import fetch_stanza_tagger
from ensue.models.tagging.tagger import load_tagger

pytestmark = pytest.mark.usefixtures("one_thread")

SETTINGS = {"kind": "stanza", "language": "id"}
TAGS = ("PRON", "VERB", "NOUN", "PUNCT")


def train(folder):
    lines = []
    for words in product(["ia", "kami"], ["makan", "membeli"], ["roti", "nasi"], ["."]):
        for at, (word, tag) in enumerate(zip(words, TAGS, strict=True), 1):
            lines.append(f"{at}\t{word}\t{word}\t{tag}\t{tag}\tNumber=Sing\t{at - 1}\tdep\t_\t_")
        lines.append("")
    text = folder / "train.conllu"
    text.write_text("\n".join(lines * 4) + "\n")
    settings = {"train_file": text, "eval_file": text, "lang": "id", "shorthand": "id_tiny", "device": "cpu"}
    settings |= {"save_dir": folder / "id/pos", "save_name": "tiny.pt", "max_steps": 30, "eval_interval": 30}
    settings |= {"lr": 0.03, "dropout": 0, "word_dropout": 0, "num_layers": 1, "augment_nopunct": 0}
    sizes = ["hidden", "word_emb", "tag_emb", "deep_biaff_hidden", "composite_deep_biaff_hidden"]
    settings |= {f"{name}_dim": 16 for name in sizes}
    stanza_training.main(
        ["--no_pretrain", "--no_char", *(f"--{key}={value}" for key, value in settings.items())]
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    train(folder)
    # Words arrive cut, so the tokenizer and the splitter of contractions are fetched but never loaded.
    listing = {"packages": {"default": dict.fromkeys(["tokenize", "mwt", "pos"], "tiny")}}
    for processor in listing["packages"]["default"]:
        file = folder / "id" / processor / "tiny.pt"
        file.parent.mkdir(exist_ok=True)
        file.touch()
        listing[processor] = {"tiny": {"md5": hashlib.md5(file.read_bytes()).hexdigest()}}
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    resources = {"url": url + "/{lang}/{filename}", "id": listing}
    (folder / f"resources_{stanza.__resources_version__}.json").write_text(json.dumps(resources))
    yield url
    server.shutdown()
    server.server_close()


def test_a_fetched_tagger_gives_each_word_a_tag(site, tmp_path):
    fetch_stanza_tagger("id", tmp_path, site)
    tags = load_tagger(tmp_path, SETTINGS, []).tag([("kami", "makan", "nasi", "."), ("ia", "membelinya")])
    assert tags[0] == TAGS
    assert len(tags[1]) == 2


def test_a_language_that_stanza_lacks_is_named(site, tmp_path):
    with pytest.raises(EnsueError, match="Could not download Stanza's tagger for 'sw'"):
        fetch_stanza_tagger("sw", tmp_path, site)


def test_an_empty_folder_is_named(tmp_path):
    with pytest.raises(EnsueError, match="holds no Stanza tagger"):
        load_tagger(tmp_path, SETTINGS, [])
