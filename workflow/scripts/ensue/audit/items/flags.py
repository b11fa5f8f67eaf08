"""All flags of a dataset's items."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ensue.audit.findings import cues_with
from ensue.audit.flaws import signs_of_damage
from ensue.audit.items.duplicates import Link, duplicates_among
from ensue.audit.items.endings import ending_flags
from ensue.audit.items.entries import Entry, documents_apart, other_cells
from ensue.audit.items.giveaways import find_giveaways
from ensue.audit.items.labels import read_answers, suspect_labels
from ensue.audit.items.margins import cue_scores, margin_of
from ensue.audit.store import Audit
from ensue.datasets.groups import NEAR_DUPLICATE, groups_of
from ensue.records.item_audits import (
    CONTRADICTORY,
    DAMAGED,
    EXACT,
    KINDS,
    AuditedItem,
    Flag,
    TestedRun,
    WorkbookRow,
)
from ensue.records.items import Item
from ensue.tasks import RANKED


@dataclass
class ItemAudit:
    """Each step adds to the findings, which are by the position of the entry.

    `judges` are the models that have checked the labels, and `habits` each writer's deciding words.
    """

    entries: Sequence[Entry]
    flags: dict[int, list[Flag]] = field(default_factory=lambda: defaultdict(list))
    margins: dict[int, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    suspicions: dict[int, float] = field(default_factory=dict)
    judges: list[str] = field(default_factory=list)
    habits: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._written = [entry.written for entry in self.entries]
        self._has_stories = self._written[0].task == RANKED
        if self._has_stories:
            named = zip(self._written, documents_apart(self.entries), strict=True)
            self._written = [replace(story, document=document) for story, document in named]
        self.groups = groups_of(self._written)

    def duplicates(self) -> list[Link]:
        return duplicates_among(self._written, self.groups)

    def check_texts(self) -> None:
        """Flag duplicates, endings that are alike, and damage."""
        closest: dict[tuple[int, str], tuple[int, Link]] = {}
        for link in sorted(self.duplicates(), key=lambda link: -link.share):
            closest.setdefault((link.first, link.kind), (link.second, link))
            closest.setdefault((link.second, link.kind), (link.first, link))
        for (at, _), (twin, link) in closest.items():
            self.flags[at].append(_duplicate_flag(link, self.entries[twin]))
        if self._has_stories:
            for at, flag in ending_flags(self._written).items():
                self.flags[at].append(flag)
        for at, item in enumerate(self._written):
            for name, excerpt in signs_of_damage(item):
                self.flags[at].append(Flag(kind=DAMAGED, text=f"{DAMAGED}: {name} in “{excerpt}”"))

    def check_cues(
        self, splits: Mapping[str, Sequence[Item]], audit: Audit, encoder: Path | None, alpha: float
    ) -> None:
        by_split = cue_scores(splits, audit, encoder)
        places = {at: entry.place - 1 for at, entry in enumerate(self.entries) if entry.place}
        positions, stored = list(places), [self.entries[at] for at in places]
        scores = {
            cue: [by_split[self.entries[at].split][cue][place] for at, place in places.items()]
            for cue in audit["cues"]
        }
        for cue, own in scores.items():
            for at, entry, values in zip(positions, stored, own, strict=True):
                self.margins[at][cue] = round(margin_of(entry.item.labels, values), 6)
        found = find_giveaways(
            [entry.item for entry in stored],
            scores,
            [self.groups[at] for at in positions],
            [entry.writer for entry in stored],
            cues_with(audit, "found"),
            alpha,
        )
        self.habits = found.habits
        for number, flags in found.flags.items():
            self.flags[positions[number]] += flags

    def check_labels(self, runs: Sequence[TestedRun]) -> None:
        """Only test items are held out from the models, and not those that have kin in train or dev."""
        positions = [at for at, entry in enumerate(self.entries) if entry.split == "test"]
        items = [self.entries[at].item for at in positions]
        learnt = {self.groups[at] for at, entry in enumerate(self.entries) if entry.split in ("train", "dev")}
        seen = {number for number, at in enumerate(positions) if self.groups[at] in learnt}
        found = suspect_labels(items, {run["name"]: read_answers(run, items, seen) for run in runs})
        self.judges = found.models
        self.suspicions = {positions[number]: round(chance, 6) for number, chance in found.chances.items()}
        for number, flag in found.flags.items():
            self.flags[positions[number]].append(flag)

    def records(self) -> Iterator[AuditedItem]:
        for at, entry in enumerate(self.entries):
            item = entry.item
            yield AuditedItem(
                id=item.id,
                split=entry.split,
                group=self.groups[at],
                writer=entry.writer,
                file=entry.file,
                row=entry.row,
                language=item.language,
                context=list(item.context),
                following=list(item.following),
                candidates=list(item.candidates),
                labels=list(item.labels),
                rating=item.rated.rating if item.rated else None,
                margins=self.margins.get(at, {}),
                suspicion=self.suspicions.get(at),
                flags=sorted(self.flags.get(at, []), key=lambda flag: KINDS.index(flag["kind"])),
                workbook=self._workbook_row(at) if self._has_stories else None,
            )

    def _workbook_row(self, at: int) -> WorkbookRow:
        entry, story = self.entries[at], self._written[at]
        return WorkbookRow(
            id=story.document,
            place=entry.place,
            endings=list(story.candidates),
            answer=story.labels.index(1) + 1,
            cells=other_cells(entry.source) if entry.source else {},
        )


def _duplicate_flag(link: Link, twin: Entry) -> Flag:
    if link.kind == EXACT:
        reason = f"it has the same words as {twin.description}"
    elif link.kind == CONTRADICTORY:
        how = "the same" if link.share == 1 else "nearly the same"
        reason = f"{twin.description} asks {how} and gives another answer"
    elif link.share < NEAR_DUPLICATE:
        reason = f"it has much the same context as {twin.description}"
    else:
        reason = f"it shares {link.share:.0%} of its words with {twin.description}"
    return Flag(kind=link.kind, text=f"{link.kind}: {reason}", twin=twin.item.id)
