"""An audit in sentences."""

from collections.abc import Iterator, Mapping, Sequence

from ensue.audit.store import OPPOSITE, Audit, Cue
from ensue.metrics.metric import Metric
from ensue.records.cells import Estimate
from ensue.records.cues import ENCODED, ENCODER_NAME, OVERLAP, STACK
from ensue.tasks import task_named

# With fewer items, a score is not compared with chance in words.
FEWEST_FOR_AN_INTERVAL = 30
NOT_ENCODED = (
    "The baseline that encodes the candidate was left out, so a cue may be missed. "
    f"To count it, take {ENCODER_NAME} out of `skip`."
)


def headline(audit: Audit) -> str:
    shallow = ""
    if OVERLAP in cues_with(audit, "found"):
        shallow = f"Can be partly solved by the words shared with the context. {_score(OVERLAP, audit)}"
    if cue := _strongest(audit):
        # The plots draw the best baseline, so its score is told too.
        scores = " ".join(_score(each, audit) for each in dict.fromkeys([cue, best_baseline(audit)]))
        return f"Can be partly solved without the context. {scores} {shallow}".strip()
    if shallow:
        return shallow
    if weak := cues_with(audit, "weak"):
        return f"Has a weak cue, which beats chance by only a few points: {', '.join(weak)}."
    if cues_with(audit, "too few"):
        size = f"{_items(audit['sizes'][audit['judged_on']])} in {audit['groups']:,} group"
        size += "" if audit["groups"] == 1 else "s"
        return f"Too few items to tell whether there is a cue: {size}."
    return "No cue was found: no shallow baseline clearly beats chance."


def cues_with(audit: Audit, verdict: str) -> list[str]:
    return [name for name, cue in audit["cues"].items() if cue["verdict"] == verdict]


def best_baseline(audit: Audit) -> str:
    """The context-free cue that scores highest when it guesses at its ties. Of equals, it is the simplest."""
    names = [name for name in audit["cues"] if name != OVERLAP]
    return max(names, key=lambda name: audit["cues"][name]["guessing_ties"][0])


def cue_in_words(cue: str) -> str:
    names = {
        "candidate alone": "the candidate alone",
        ENCODED: "the encoded candidate",
        STACK: "the stack of cues",
    }
    return names.get(cue, cue)


def cue_findings(audit: Audit) -> list[str]:
    verdicts = {
        "found": "A cue.",
        "weak": "A weak cue.",
        "none": "No clear cue.",
        "too few": "Too few items to tell.",
    }
    return [f"{verdicts[cue['verdict']]} {_score(name, audit)}" for name, cue in audit["cues"].items()]


def basis(audit: Audit) -> str:
    split, fitted = audit["judged_on"], audit["fitted_on"]
    how = f"learnt from {fitted}" if fitted else "were cross-validated, as they had no training set"
    text = f"The baselines {how}. They are judged on {_items(audit['sizes'][split])} of {split}."
    return text if ENCODED in audit["cues"] else f"{text} {NOT_ENCODED}"


def flaw_findings(audit: Audit) -> Iterator[tuple[str, Sequence[Mapping[str, str]]]]:
    """Yield a sentence for each kind of flaw, with a few examples."""
    split, total = audit["judged_on"], sum(audit["sizes"].values())
    sentences = {
        "repeated item": "Repeated within a split: {items}.",
        OPPOSITE: "Repeated with the opposite answer: {items}.",
        "equal candidates": "Impossible to answer, as the right and a wrong candidate read alike: {items}.",
        "same context": f"In {split} with a context that is also in an earlier split: {{items}}.",
        "near-duplicate or twin": f"In {split} with a near-duplicate or twin in an earlier split: {{items}}.",
        "same document": f"In {split} from a document that is also in an earlier split: {{items}}.",
    }
    for name, flaw in {**audit["repeats"], **(audit["overlap"] or {})}.items():
        if flaw["items"] and name in sentences:
            yield sentences[name].format(items=_items(flaw["items"])), flaw["examples"]
    for name, flaw in audit["damage"].items():
        if flaw["items"] and name != "any":
            yield f"Damaged text, {name}: {_items(flaw['items'])} of {total:,}.", flaw["examples"]


def reliance(score: Mapping[str, Estimate], audit: Audit, metric: Metric) -> str:
    """Set a score where the dataset's strongest cue holds against that where it fails, if there is a cue."""
    if not (cue := _strongest(audit)) or not all(score[f"{cue} {side}"]["n"] for side in ("holds", "fails")):
        return ""
    chance = audit["chance"] if metric.chance == "dataset" else metric.chance
    fails = score[f"{cue} fails"]
    shown = {name: metric.printed(each["value"]) for name, each in score.items() if each["n"]}
    named = cue_in_words(cue)
    text = f"scores {shown['all']} overall: {shown[f'{cue} holds']} where {named} points to the answer, "
    text += f"and {shown[f'{cue} fails']} on the {_items(fails['n'])} where it does not"
    text += "." if chance is None else f", which is {_against_chance(fails, chance)}."
    if balanced := shown.get("length-balanced"):
        text += f" With length balanced out, it scores {balanced}."
    return text


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _against_chance(score: Estimate, chance: float) -> str:
    if score["n"] < FEWEST_FOR_AN_INTERVAL:
        return "too few to compare with chance"
    if score["ci_low"] > chance:
        return "above chance"
    return "below chance" if score["ci_high"] < chance else "not clearly different from chance"


def _strongest(audit: Audit) -> str:
    """A single cue says more than the stack, which is named only where it alone finds something."""
    found = [name for name in cues_with(audit, "found") if name != OVERLAP]
    return max(found, key=lambda name: (name != STACK, audit["cues"][name]["guessing_ties"][0]), default="")


def ties_matter(cue: Cue) -> bool:
    """Whether guessing at the ties changes the score as it is printed. Plots show the score with guesses."""
    return round(cue["accuracy"][0], 1) != round(cue["guessing_ties"][0], 1)


def _score(name: str, audit: Audit) -> str:
    cue, size = audit["cues"][name], audit["sizes"][audit["judged_on"]]
    value, low, high = cue["accuracy"]
    text = f"{_method(name, audit)} scores {value:.1f} (95% interval {low:.1f} to {high:.1f})"
    text += f", where chance is {audit['chance']:.0f}."
    if ties_matter(cue):
        text += (
            f" It ties on {cue['ties']:,} of {size:,}; guessing at those gives {cue['guessing_ties'][0]:.1f}."
        )
    for side, words in cue.get("words", {}).items():
        text += f" Words that mark a {side} candidate: {', '.join(words)}." if words else ""
    return text


def _method(name: str, audit: Audit) -> str:
    task, length = task_named(audit["kind"]), audit["cues"]["length"]
    if name in (STACK, OVERLAP):
        return "A stack of the context-free baselines" if name == STACK else "Word overlap"
    if name != "length":
        seen = {"punctuation": "punctuation", ENCODED: "encoded text"}.get(name, "text")
        return f"A classifier that sees only the {task.candidate_name}'s {seen}"
    if not task.has_threshold:
        return f"Picking the {'longer' if length['longer'] else 'shorter'} ending"
    bound = "more than" if length["longer"] else "at most"
    return f"Accepting each candidate of {bound} {length['cut']} characters"


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count:,} items"
