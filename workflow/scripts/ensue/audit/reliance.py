"""How much of a score rests on the cues, in sentences."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ensue.audit.findings import FEWEST_FOR_AN_INTERVAL
from ensue.metrics.metric import Metric
from ensue.records.cells import Estimate
from ensue.records.cues import NEUTRAL

# One cell's estimates, by subset of its test set.
Subsets = Mapping[str, Estimate]


def reliance_of_one(score: Subsets, chance: float | None, metric: Metric) -> str:
    """The rest of a sentence that starts with the score's name."""
    whole, neutral = score["all"], score[NEUTRAL]
    text = f"scores {metric.printed(whole['value'])} on all {whole['n']:,} items"
    if not neutral["n"]:
        return f"{text}, and has no score on cue-neutral items, so any part of that may rest on the cues."
    text += f", and {metric.printed(neutral['value'])} on the {neutral['n']:,} that are cue-neutral."
    if neutral["n"] < FEWEST_FOR_AN_INTERVAL:
        return f"{text} Those are too few to say how much rests on the cues."
    if chance is not None and whole["ci_low"] <= chance <= whole["ci_high"]:
        return f"{text} It is not clearly above chance, even with the cues."
    text += " " + _share(whole["value"], neutral["value"], chance, metric)
    is_lower = metric.merit(neutral["value"]) < metric.merit(whole["value"])
    if is_lower and neutral["ci_low"] <= whole["value"] <= neutral["ci_high"]:
        text += " A loss of that size could be luck."
    return text


def reliance_of_all(scores: Sequence[Subsets], chance: float | None, metric: Metric) -> str:
    """Speak of the mean of several scores. Those without a cue-neutral score are left out of both means."""
    usable = [each for each in scores if each[NEUTRAL]["n"]]
    if not usable:
        return "No score is defined on cue-neutral items, so any part of them may rest on the cues."
    whole, neutral = (fmean(each[name]["value"] for each in usable) for name in ("all", NEUTRAL))
    sizes = [each[NEUTRAL]["n"] for each in usable]
    items = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    subject = f"The {len(usable):,} scores average" if len(usable) > 1 else "The score is"
    text = (
        f"{subject} {metric.printed(whole)} on all items, "
        f"and {metric.printed(neutral)} on the {items} that are cue-neutral."
    )
    if max(sizes) < FEWEST_FOR_AN_INTERVAL:
        return f"{text} Those are too few to say how much rests on the cues."
    return f"{text} {_share(whole, neutral, chance, metric)}"


def _share(whole: float, neutral: float, chance: float | None, metric: Metric) -> str:
    # The figures are taken as they are printed, so that the result agrees with the reader's own.
    whole, neutral = round(whole, metric.digits), round(neutral, metric.digits)
    loss = metric.merit(whole - neutral)
    if loss <= 0:
        return "So nothing is lost when the cues are taken out."
    if chance is None:
        return f"So {metric.printed(loss)} of the score rests on the cues."
    lead = metric.merit(whole - chance)
    if lead <= 0:
        return "That is no better than chance, even with the cues."
    if loss >= lead:
        return f"So all of the lead over chance ({metric.printed(chance)}) rests on the cues."
    return f"So about {loss / lead:.0%} of the lead over chance ({metric.printed(chance)}) rests on the cues."
