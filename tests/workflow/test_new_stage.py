import re

import pytest

from toys import ROOT

pytestmark = pytest.mark.slow

TARGET = "results/id/size.txt"


def test_the_declaration_in_the_development_page_adds_a_stage(project):
    [declaration] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/development.md").read_text(), re.S)
    module = "workflow/scripts/ensue/stages/counting.py"
    (project / module).write_text(declaration)
    project.configure(preset="demo")

    output = project.run(TARGET, "--set-resources", "count_items:mem_mb=123")
    assert project.count(output) == {"story_split": 1, "count_items": 1}
    assert "mem_mb=123" in output
    assert (project / TARGET).read_text() == "20\n"
    assert (project / "logs/count_items/id.log").exists()

    project.edit(module, "Version(1)", 'Version(2, "it miscounted")')
    output = project.run("--dry-run", TARGET)
    assert "1 job runs again, as the stage count_items was corrected: it miscounted." in output
    assert project.count(output) == {"count_items": 1}
