"""A study of fixed inputs that passes through every stage. Its texts and its ratings are model-written."""

import io
import json
import shutil
import tarfile
import zipfile
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import transformers

import in_process
import planted
import rated_texts
import tiny_measure
from ensue.corpora.released_pairs import write_pairs
from ensue.corpora.stories import read_stories
from rating_sheets import rows_of, write_csv
from tiny_models import lively_encoder, tiny_causal
from tiny_writers import tiny_mbart, wordy_mbart
from toys import ROOT, pairs

# The model behind the tags cannot be had in a test. A bundle only packs other files.
UNCOVERED = {"tag/stanza", "write_bundle"}

SPOKEN = ["(Laughter) I mend clocks for Dr. Ito.", "It is slow work, e.g. on Mondays.", "Anna: Thank you."]
FORMATS = {
    "iwslt": "iwslt",
    "jsonl": "talks.jsonl",
    "mtedx": "mtedx_en.tgz",
    "ted2020": "en.zip",
    "text": "text",
}
EXACT = {"precision": "fp32"}
ENCODER = {"checkpoint": "./encoder", **EXACT}
BRIEF = {"epochs": 2, "seeds": [1]}
CONFIG = {
    "preset": "demo",
    "skip": [
        *("en", "en-to-id", "wiki", "ted-es"),
        *("FW-10", "FW-5", "FW+5", "BW-10", "BW-5", "BW+5", "BW+10", "BW_OUT"),
    ],
    "models": {
        "mbert": {**ENCODER, "layers": 2},
        "indobert": {"kind": "finetune", **ENCODER, **BRIEF, "check_tokenizer": False, "train_items": 20},
        "lstm": {"hidden": 4, **BRIEF},
        "xlmr": {**ENCODER, "next_sentence": "./encoder"},
        "baseline": ENCODER,
        "causal": {"kind": "likelihood", "checkpoint": "./causal"},
        "chat": {"kind": "prompt", "checkpoint": "./causal", "shots": 1, "reply_tokens": 8, **EXACT},
        "imported": {"kind": "predictions", "files": {"listed": "answers.jsonl"}},
        "theirs": {"kind": "predictions", "column": "theirs"},
        "measure": {"kind": "coherence", "checkpoint": "./measure", **EXACT},
        "swept": {"kind": "frozen", **ENCODER, "train_items": [8, 24]},
    },
    "tables": {
        "kinds": {"test": ["id"], "models": ["ngram", "fasttext", "lstm", "mbert", "indobert", "causal"]},
        "own": {"test": ["writers"], "models": ["mbert"]},
        "asked": {"test": ["id"], "models": ["chat", "swept"], "limit": 6},
        "imported": {"test": ["listed"], "models": ["imported"]},
        "grouped": {"test": ["listed"], "models": ["imported", "ngram"], "by": ["Kalimat-1"]},
    },
    "stories": {
        "writers": {"path": "writers", "language": "id", "models": ["ngram"]},
        "listed": {
            "test": "listed.csv",
            "language": "id",
            "models": ["ngram"],
            "compare_with": ["writers", "rocstories.csv", "listed.csv"],
        },
        "sound": {"from": "writers", "keep": ["distinct", "answerable", "undamaged"], "models": ["ngram"]},
        "hard": {"from": "id", "keep": "cue_neutral", "cues": ["length"], "models": ["ngram"]},
    },
    "texts": {
        "essays": {
            "test": "essays.csv",
            "language": "en",
            "columns": rated_texts.COLUMNS,
            "models": ["theirs", "measure"],
        }
    },
    "corpora": {name: {"format": name, "path": path, "language": "en"} for name, path in FORMATS.items()}
    | {
        "ted-en": {
            "battery": {"models": ["xlmr"], "tests": ["shuffled", "blocks_2", "swapped", "intruder", "moved"]}
        }
    }
    | {"ready": {"format": "pairs", "language": "en", "train": "pairs-train.tsv", "test": "pairs.tsv"}},
    "measure": {
        **ENCODER,
        "texts": [{"path": "passages", "language": "en", "passages": 12, "credit": "drawn at random"}],
        "apart_from": ["essays"],
    },
    "vectors": {"id": {"text": "writers", "dimensions": 8, "epochs": 2, "min_count": 1}},
    "taggers": {
        "pos": {"layer": 2, "epochs": 2, **EXACT},
        "ner": {"kind": "finetune", "epochs": 2, **EXACT},
    },
    "translations": {
        "french": {"stories": "writers", "language": "fr", "checkpoint": "./translator", "beams": 1, **EXACT}
    },
    "generation": {
        "generator": {"checkpoint": "./writer", "output_tokens": 8, "check_tokenizer": False, **EXACT},
        "decoding": {"max_tokens": 8},
        "bertscore": {**ENCODER, "layer": 2},
        "rocstories": {"path": "rocstories.csv"},
    },
    "audit": {
        "encoder": "./encoder",
        "other_encoders": [],
        "compare": [["kinds/table/ngram/id", "kinds/table/mbert/id"]],
    },
}
DESCRIPTIONS = [
    "table1",
    "table2",
    "table3",
    "table8",
    "counts",
    "verbs",
    "taggers",
    "table6",
    "ending_faults",
    "ending_coherence",
]
PRODUCTS = [
    "ted-en/battery.csv",
    *("grouped/table-groups.csv", "listed/contamination.csv", "kinds/table-power.csv"),
    *("essays/table.csv", "essays/table-cues.csv"),
    *(f"cloze/{name}.csv" for name in [*DESCRIPTIONS, "human_accuracy"]),
    *(f"cloze/figure{number}.png" for number in (1, 2, 4)),
    *("kinds/table.csv", "kinds/table-cues.csv", "writers/table.csv", "writers/audit.csv"),
    *("coherence/table1.csv", "coherence/figure1.png", "audits/comparisons.csv"),
    *("kinds/table-plot.png", "kinds/table.bib", "asked/table.csv", "imported/table.csv"),
]
# What fastText trains in this study. Where it is not installed, the later stages start from this copy.
STORED_VECTORS = Path(__file__).parent / "stages/trained.vec"
SHEETS = "results/cloze/sheets/choice.md"


def build():
    """Build it in the current folder, and return its jobs, each after those that it reads from."""
    write_inputs()
    jobs = in_process.jobs_of(CONFIG)
    if not find_spec("fasttext"):
        _take_stored_vectors(vectors_job(jobs))
    targets = [f"results/demo/{name}" for name in PRODUCTS]
    targets += [job.outputs[0] for job in jobs if job.stage in ("read_corpus", "read_rocstories")]
    targets += ["results/datasets/french/test.jsonl", "results/datasets/wiki-it.BW+5/test.jsonl"]
    targets += [
        "results/datasets/hard/test.jsonl",
        "results/datasets/sound/test.jsonl",
        "results/writers/items.xlsx",
        "results/measure/coherence_config.json",
        *(job.outputs[0] for job in jobs if job.stage == "read_pairs"),
    ]
    targets += ["results/writers/export/README.md", "results/ted-en/dataset/README.md", SHEETS]
    # The corpora that stand for a format are too small to give pairs.
    checks = jobs.of_stage("check_apart")
    targets += [job.outputs[0] for job in checks if job.wildcards["dataset"].partition("-")[0] not in FORMATS]
    # The released file is pinned, and this one only has its form.
    released = jobs.making("results/datasets/wiki-it.BW+5/test.jsonl")
    write_pairs(Path(released.input_files[0]), pairs(8, side="before"))
    in_process.run(released, CONFIG)
    targets.remove(released.outputs[0])
    in_process.build(CONFIG, SHEETS)
    for rater, sheet in enumerate(sorted(Path("ratings/sheets/cloze/choice").iterdir()), 1):
        rows = [row | {"answer": 1 + at // rater % 2} for at, row in enumerate(rows_of(sheet))]
        write_csv(f"ratings/returned/{rater}.csv", rows)
    targets.append("results/demo/report.html")
    in_process.build(CONFIG, *targets)
    return [released, *in_process.jobs_of(CONFIG, targets).behind(targets)]


def vectors_job(jobs):
    [job] = (
        job for job in jobs if job.stage == "train_vectors" and job.wildcards["vectors"].startswith("id-")
    )
    return job


def _take_stored_vectors(job):
    """Gensim, which takes fastText's place on Python 3.13, would train other vectors."""
    with mock.patch("ensue.models.vector_training.train_vectors") as train:
        train.side_effect = lambda texts, settings, output: shutil.copy(STORED_VECTORS, output)
        in_process.run(job, CONFIG)


def write_inputs():
    lively_encoder(Path("encoder"), "bert", head=transformers.AutoModelForNextSentencePrediction)
    tiny_causal(Path("causal"))
    tiny_measure.tiny_measure(Path("measure"))
    tiny_measure.write_corpus("passages")
    tiny_mbart(Path("writer"))
    wordy_mbart(Path("translator"))
    for folder in ("writers", "text", "iwslt"):
        Path(folder).mkdir()
    stories = ROOT / "resources/demo/stories"
    shutil.copy(stories / "id/train.csv", "writers/Ani.csv")
    shutil.copy(stories / "id/test.csv", "writers/Budi.csv")
    shutil.copy(stories / "id/train-translate.csv", "rocstories.csv")
    shutil.copy(stories / "id/dev.csv", "listed.csv")
    answers = ({"id": story.id, "choice": 0} for story in read_stories(Path("listed.csv"), "id"))
    Path("answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    rated_texts.write("essays.csv", rated_texts.rows())
    write_pairs(Path("pairs.tsv"), pairs(8))
    write_pairs(Path("pairs-train.tsv"), planted.items(8, 1, pairs=True))
    Path("text/clocks.txt").write_text(" ".join(SPOKEN) + "\n\nA second paragraph follows. It ends here.\n")
    Path("talks.jsonl").write_text(json.dumps({"id": "clocks", "text": " ".join(SPOKEN)}))
    segments = "".join(f'<seg id="{at}">{line}</seg>' for at, line in enumerate(SPOKEN))
    Path("iwslt/IWSLT16.TED.tst2010.fr-en.en.xml").write_text(
        f'<mteval><srcset><doc docid="1">{segments}</doc></srcset></mteval>'
    )
    with zipfile.ZipFile("en.zip", "w") as archive:
        archive.writestr("TED2020/raw/en/ted2020-1.xml", f"<text>{segments.replace('seg', 's')}</text>")
    with tarfile.open("mtedx_en.tgz", "w:gz") as archive:
        for end, text in (("en", "\n".join(SPOKEN) + "\n"), ("yaml", "- {wav: 1.wav}\n" * len(SPOKEN))):
            member = tarfile.TarInfo(f"en-en/data/train/txt/train.{end}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
