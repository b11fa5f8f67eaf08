from itertools import count

import pytest

from ensue.execution.fingerprint import fingerprint

FILES = {
    "job.py": "from kit import tool\ntool.run()\n",
    "kit/__init__.py": "",
    "kit/tool.py": 'def run():\n    """Run."""\n    from kit.late import TABLE\n    return TABLE\n',
    "kit/late.py": 'from . import near\nfrom .far import Y\nTABLE = "table.yaml"\n',
    "kit/near.py": "X = f'{1:>{2}} é'\n",
    "kit/far.py": "class Y: ...\n",
    "kit/table.yaml": "a: 1\n",
    "kit/unused.py": "X = 1\n",
}


@pytest.fixture
def of(tmp_path):
    numbers = count()

    def fingerprint_with(changes):
        root = tmp_path / str(next(numbers))
        for name, text in (FILES | changes).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return fingerprint("job", root=root)

    return fingerprint_with


@pytest.mark.parametrize(
    "changes",
    [
        {"job.py": '"""New."""\n# New.\nfrom kit import (tool,)\n\ntool.run( )\n'},
        {"kit/tool.py": FILES["kit/tool.py"].replace("Run.", "Other words.")},
        {"kit/table.yaml": "# New.\na:   1\n"},
        {"kit/unused.py": "X = 2\n"},
    ],
)
def test_what_cannot_change_a_result_does_not_count(of, changes):
    assert of(changes) == of({})


@pytest.mark.parametrize(
    "changes",
    [
        {"job.py": FILES["job.py"] + "tool.run()\n"},
        {"kit/late.py": FILES["kit/late.py"] + "Y = 1\n"},
        {"kit/table.yaml": "a: 2\n"},
        {"kit/near.py": "X = 2\n"},
        {"kit/far.py": "Y = 2\n"},
    ],
)
def test_code_and_data_that_are_reached_count(of, changes):
    assert of(changes) != of({})


def test_every_version_of_python_gives_the_same(of):
    assert of({}) == "157130c98b20"
