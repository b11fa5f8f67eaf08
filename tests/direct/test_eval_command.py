"""`ensue eval`, and the study that it saves."""

import csv
import json
from pathlib import Path

import pandas as pd
import pytest

import ensue
import in_process
from chat_server import complaint, knowing, serving, story
from ensue.cli import main
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration
from tiny_models import tiny_causal
from toys import stories

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

COLUMNS = {"context": "Start", "right": "Good", "wrong": "Bad"}
DATA = ["mine.csv", "--columns", json.dumps(COLUMNS)]


def write_stories(items):
    with Path("mine.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Start", "Good", "Bad", "Kind"])
        for number, item in enumerate(items):
            right = item.labels.index(1)
            kind = "odd" if number % 2 else "even"
            writer.writerow(
                [" ".join(item.context), item.candidates[right], item.candidates[1 - right], kind]
            )


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return tiny_causal(tmp_path_factory.mktemp("causal"))


@pytest.fixture
def run(elsewhere, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(elsewhere / "cache"))
    write_stories(stories(30))

    def run(*arguments, status=0):
        capsys.readouterr()
        found = main(["eval", *map(str, arguments)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return run


def test_it_prints_intervals_and_paired_tests_and_leaves_no_file(run, checkpoint):
    Path("tiny").symlink_to(checkpoint)
    Path("results").mkdir()
    printed = run(*DATA, "./tiny", "ngram")
    assert "95% interval" in printed
    tests = [line.split()[:3] for line in printed.partition("Paired tests")[2].splitlines() if " to " in line]
    assert tests == [["tiny", "(plain)", "ngram"], ["tiny", "(acc_norm)", "ngram"]]
    assert sorted(map(str, Path().iterdir())) == ["mine.csv", "results", "tiny"]
    assert not list(Path("results").iterdir())


def test_both_doors_give_the_same_predictions_and_cells(run, checkpoint, monkeypatch):
    Path("tiny").symlink_to(checkpoint)
    options = ["--limit", "20", "--set", "measure=acc_norm", "--json", "--save", "saved"]
    lines = run(*DATA, "./tiny", "ngram", *options).splitlines()
    direct = ensue.evaluate("./tiny", "mine.csv", columns=COLUMNS, limit=20, measure="acc_norm")
    Path("mine.csv").unlink()

    monkeypatch.chdir("saved")
    in_process.build(read_configuration(CONFIG_FILE), "results/eval/table.csv")
    (folder,) = Path("results/runs").glob("tiny-*/*/*")
    pd.testing.assert_frame_equal(direct.predictions, ensue.load_predictions(folder))
    cells, printed = ensue.load_table("eval/table"), pd.DataFrame(map(json.loads, lines))
    assert list(printed.columns) == list(cells.columns)
    numbers = ["row", "column", "metric", "value", "n", "ci_low", "ci_high", "note"]
    assert printed[numbers].to_dict("records") == cells[numbers].to_dict("records")
    assert printed["model"][0].partition("@")[2] == cells["model"][0].partition("@")[2] != ""


def test_by_gives_each_groups_score_and_tests(run, checkpoint):
    printed = run(*DATA, checkpoint, "ngram", "--by", "Kind")
    tests = [line for line in printed.partition("within groups")[2].splitlines() if "Kind=odd" in line]
    # Each measure is tested against the other model, and not against the other measure.
    assert [("(plain)" in line, "ngram" in line) for line in tests] == [(True, True), (False, True)]

    def knows_some(context, candidates):
        is_odd = int(context[-1].split()[-1]) % 2 == 1
        return [("good" in text) == is_odd for text in candidates]

    result = ensue.evaluate(knows_some, "mine.csv", columns=COLUMNS, by="Kind")
    cells = result.cells[["group", "value", "n"]].to_numpy().tolist()
    assert cells == [["", 50, 30], ["Kind=even", 0, 15], ["Kind=odd", 100, 15]]
    assert result.predictions.groupby("Kind")["correct"].mean().to_dict() == {"even": 0, "odd": 1}


def test_a_setting_cannot_put_another_model_under_a_models_name(run, checkpoint):
    assert "would replace" in run(*DATA, checkpoint, "--set", "checkpoint=./other", status=1)
    with serving(knowing) as server:
        settings = ["--set", f"endpoint={server.address}", "--set", "model=two"]
        assert "would replace one" in run(*DATA, "one", *settings, status=1)


def test_a_folder_that_holds_something_is_not_saved_over(run):
    assert "is there already" in run(*DATA, "ngram", "--save", ".", status=1)
    assert "no folder that you may write to" in run(*DATA, "ngram", "--save", "mine.csv/saved", status=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*DATA, "ngram", "--by", "Kinds"], "'Kinds'"),
        (["absent.csv", "ngram"], "There is no file absent.csv."),
        (["xcopa-idd", "ngram"], "Did you mean 'xcopa-id'?"),
        (["mine.csv", "ngram"], "--columns"),
        (["mine.csv", "ngram", "--columns", "{context: Start, right: Good, wrong: Bda}"], "'Bda' is missing"),
        (["faulty.csv", *DATA[1:], "ngram"], "row 2: 'Bad' is empty. That is the first of 2 faults"),
        ([*DATA, "./absent"], "There is no model folder ./absent."),
        ([*DATA, "ngram", "--set", "shot=1"], "No model here has the setting 'shot'"),
        ([*DATA, "ngram", "--limit", "0"], "limit: 0 is less than"),
        ([*DATA, "mbert"], "mbert needs training items, and mine has only a test set."),
        (["xcopa-id", "ngram", "--language", "sw"], "xcopa-id is not in the language 'sw'"),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, cause):
    Path("faulty.csv").write_text("Start,Good,Bad\nOne.,Two.,\nThree.,Four.,\n")
    (line,) = run(*arguments, status=1).splitlines()
    assert cause in line


def test_a_prompt_asks_minimal_pairs_for_the_acceptable_sentence(run):
    Path("pairs.csv").write_text("Good,Bad\nThese are good.,These is.\nIt was good.,It were.\n")
    with serving(knowing) as server:
        columns = ["--columns", "{right: Good, wrong: Bad}"]
        printed = run("pairs.csv", "lab/chat", *columns, "--set", f"endpoint={server.address}", "--json")
    assert len(server.requests) >= 4
    assert all("most acceptable" in str(each) and "comes next" not in str(each) for each in server.requests)
    assert "most acceptable" in json.loads(printed.splitlines()[0])["setup"]


def test_no_paid_reply_is_lost_to_a_failure_or_paid_again_by_the_saved_study(run, monkeypatch, caplog):
    write_stories(map(story, range(4)))

    def failing(request):
        return knowing(request) if len(server.requests) <= 3 else complaint("No credit.", 402)

    with serving(failing) as server:
        arguments = [*DATA, "lab/chat", "--set", f"endpoint={server.address}", "--set", "concurrency=1"]
        run(*arguments, status=1)
        assert "are not kept once this call has finished" in caplog.text
        assert "The replies so far are in" in caplog.text
        server.answer, server.requests = knowing, []
        assert json.loads(run(*arguments, "--json", "--save", "saved").splitlines()[0])["value"] == 100
        assert len(server.requests) == 8 - 3
        assert not list(Path("cache/ensue/replies").iterdir())
        monkeypatch.chdir("saved")
        cells = in_process.table(read_configuration(CONFIG_FILE), "eval/table")
        assert float(cells["chat", "mine", "accuracy"]["value"]) == 100
        assert len(server.requests) == 8 - 3
