"""What the report shows, and which of that it waits for.

Only the products that the same call asks for are inputs. Any other is read as it lies on disk: as an
input, one that is outdated or was built with other settings would be trained anew.
"""

import os
from collections.abc import Iterable, Mapping, Set
from pathlib import Path

from ensue.execution.contents import content_of
from ensue.execution.staleness import Staleness
from ensue.records.digests import digest
from ensue.records.jobs import PROVENANCE, Job, Jobs
from ensue.records.specs import AuditedDataset, ReportSpec
from ensue.studies.bundle import bundle_job, supplied_files
from ensue.studies.cell_sources import files_of
from ensue.studies.item_audits import ItemAudits
from ensue.studies.missing_cells import Fillings
from ensue.studies.plan import Plan
from ensue.studies.references import citing_jobs
from ensue.studies.scores.audit import POWER, RUN_TABLES
from ensue.studies.settings.call_options import NO_OPTIONS, CallOptions
from ensue.studies.table_plots import PLOT
from ensue.studies.targets import BUNDLE, REPORT, in_order, products_among, study_files


def all_jobs(plan: Plan, targets: Iterable[str], options: CallOptions = NO_OPTIONS) -> Jobs:
    """The plan's jobs, and those that show or share what they make."""
    return ReportPlan(plan, targets).jobs(options)


class ReportPlan:
    def __init__(self, plan: Plan, targets: Iterable[str]) -> None:
        self._plan, self._folder, self._ends = plan, f"results/{plan.preset}", plan.endings
        targets = list(map(os.path.relpath, targets))
        self._item_audits = ItemAudits(plan, targets)
        self._jobs = Jobs([*plan.jobs_for(targets), *self._item_audits.jobs()])
        self._fillings = Fillings(plan)
        self._is_bundled = BUNDLE in targets
        named = products_among(plan, [*targets, *(study_files(plan) if self._is_bundled else [])])
        self.asked = {each for product in named for each in (product, *self._behind(product))}

    def jobs(self, options: CallOptions = NO_OPTIONS) -> Jobs:
        page, files = f"{self._folder}/report.html", f"{self._folder}/report.files"
        inputs = {"files": self.inputs()}
        write = Job(
            "write_report",
            {},
            inputs,
            [page, files],
            late_settings=lambda: {"layout": self.spec()},
            # The same settings may be given in another way, which does not make the page stale.
            access={"gated": supplied_files(self._plan), "options": options._asdict()},
        )
        copy = Job("copy", {}, {"files": [page]}, [REPORT])
        jobs = Jobs([*self._jobs, write, copy, *citing_jobs(self._plan, self._jobs)])
        # Planning it looks at each of the user's files, so other calls skip this.
        return Jobs([*jobs, bundle_job(self._plan, jobs)]) if self._is_bundled else jobs

    def inputs(self) -> list[str]:
        """An audit needs its encoder, and the splits that a model which learns nothing did not ask for."""
        files = [file for name in self._ends if name in self.asked for file in self._plan.files(name)]
        files += self._item_audits.report_inputs()
        files += files_of(self._datasets(self.asked))
        return [*files, *self._plan.audit.encoders_of(self._datasets({*self.asked, *self._found()}))]

    def _found(self) -> list[str]:
        return [name for name in self._ends if name not in self.asked and _exist(self._plan.files(name))]

    def _datasets(self, shown: Set[str]) -> list[AuditedDataset]:
        """The datasets that these products test on or audit, in the plan's order."""
        audit = self._plan.audit
        tested = (audit.of_runs[name]["datasets"].values() for name in shown & audit.of_runs.keys())
        audited = (audit.of_datasets[name]["datasets"] for name in shown & audit.of_datasets.keys())
        stores = {each["store"] for datasets in (*tested, *audited) for each in datasets}
        return [each for each in audit.datasets.values() if each["files"] and each["store"] in stores]

    def spec(self) -> ReportSpec:
        plan, audit = self._plan, self._plan.audit
        found = self._found()
        shown = {*self.asked, *found}
        of_runs = {name: spec for name, spec in audit.of_runs.items() if name in shown}
        # The page tells these in words, or draws them itself.
        told = {*audit.of_datasets, *(name + end for name in of_runs for end in (*RUN_TABLES, PLOT))}
        read = [file for name in found for file in plan.files(name)]
        read += [f"{self._folder}/{name}{PROVENANCE}" for name in sorted(shown)]
        item_audits = self._item_audits.for_report(Staleness(self._jobs))
        read += [file for each in item_audits for file in (each["items"], each["summary"])]
        datasets = self._datasets(shown)
        tables = in_order(shown & set(plan.tables) - told)
        plots = sorted(told & shown & set(plan.figures))
        setups = plan.bundle.read("config/paper_setups.yaml")
        return {
            "preset": plan.preset,
            "description": plan.catalogue.preset["description"],
            "skip": plan.config["skip"],
            "folder": self._folder,
            "tables": in_order(shown & set(plan.tables)),
            "told": sorted(told & shown),
            "figures": in_order(shown & set(plan.figures) - told),
            "not_built": [
                f"results/{name}{self._ends[name][0]}"
                for name in in_order(self._ends)
                if name not in {*shown, *plan.on_request, *audit.request.tables}
            ],
            "runs": of_runs,
            "datasets": datasets,
            "settings": audit.settings,
            "power": audit.power,
            "item_audits": item_audits,
            "listed_errors": audit.config["listed_errors"],
            "stale": self._stale({name: plan.files(name) for name in sorted(shown - told)}),
            "stale_data": self._stale({each["name"]: each["files"].values() for each in datasets}),
            "stale_plots": list(self._stale({name: plan.files(name) for name in plots})),
            "fillings": {name: own for name in tables if (own := self._fillings.of(name))},
            "paper_setups": {name: setups[name] for name in tables if name in setups},
            # These files are not inputs, so this digest is what makes the page stale when they change.
            "found": digest([(file, content_of(file)) for file in read], 16),
        }

    def _stale(self, files: Mapping[str, Iterable[str]]) -> dict[str, str]:
        """Why each of these products or datasets is stale, if it is."""
        staleness = Staleness(self._jobs)
        built = ((name, file) for name, own in files.items() for file in own if Path(file).exists())
        return {name: cause.text for name, file in built if (cause := staleness.of_file(file))}

    def _behind(self, product: str) -> list[str]:
        """The tables that come with a product at no further cost."""
        if product in self._plan.scores.figures:
            return list(self._plan.scores.figures[product]["tables"].values())
        tables = (product.removesuffix(end) for end in (*RUN_TABLES, POWER, PLOT))
        return [table for table in tables if table in self._plan.score_tables]


def _exist(files: Iterable[str]) -> bool:
    return all(Path(file).is_file() for file in files)
