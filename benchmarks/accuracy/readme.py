"""The published page, written from the raw figures alone."""

from collections.abc import Iterator, Mapping

from benchmarks.accuracy import budget, comparison, goals, papers, planted, rare, shuffled
from benchmarks.accuracy.plan import Page, Section
from benchmarks.accuracy.record import Record
from benchmarks.section import markdown_table

SECTIONS: dict[str, Section] = {
    module.SECTION.name: module.SECTION
    for module in (goals, comparison, budget, shuffled, planted, rare, papers)
}

_OPENING = """\
# Accuracy results

`python -m benchmarks.accuracy` writes this page from the JSON files beside it. Figures are in percent, and
differences in points. One standard error of a test accuracy is 1.7 points on RTE and 0.5 on SICK."""

_QUICK = """\
**A quick trial: these are not results.** Every search had a tiny budget and one seed or fold, whatever the
text says, and a held-out part of each training set stood in for its test set."""

_METHOD = """\
## Method

- The training sets are the dev sets of RTE-1, 2 and 3 (RTE-2 with all 800 pairs) and `SICK_train.txt`,
  without SICK's trial set. A test set has no say in a search or in its choice of rule.
- The features' own constants and word lists were chosen by cross-validation on the four training sets
  together. So every model's cross-validation figures on those sets are optimistic, and so are the printed
  estimates. "Trained on its own set alone" holds for the rule, not for the features.
- Each search had one core (`jobs=1`), and feature tables that were computed beforehand. A budget in seconds
  gives other generations, and may give another formula, on another machine.
- Intervals of test accuracy are Wilson's, at 95%.

```text
pip install -e ".[bench]"
python -m nltk.downloader averaged_perceptron_tagger_eng
python -m benchmarks.accuracy                  # every section; goes on where it stopped
python -m benchmarks.accuracy goals --fresh    # one section, from nothing
python -m benchmarks.accuracy --quick          # a trial in a scratch folder; opens no test set
```

`GPSEARCH_SHARED` (default `../shared`) names a folder with `data/rte/rte1_dev.xml` to `rte3_test.xml`,
`data/sick/SICK_train.txt` and `data/sick/SICK_test_annotated.txt`. `--parallel N` sets how many runs go at
a time."""

_CREDIT = """\
## Corpora

The pairs and their labels are the work of these authors. No sentence of theirs is published here.

| Corpus | Credit |
|---|---|
| RTE-1 | Dagan, Glickman and Magnini (2005), *The PASCAL Recognising Textual Entailment Challenge* |
| RTE-2 | Bar-Haim, Dagan, Dolan, Ferro, Giampiccolo, Magnini and Szpektor (2006), *The Second PASCAL \
Recognising Textual Entailment Challenge* |
| RTE-3 | Giampiccolo, Magnini, Dagan and Dolan (2007), *The Third PASCAL Recognizing Textual Entailment \
Challenge* |
| SICK | Marelli, Menini, Baroni, Bentivogli, Bernardi and Zamparelli (2014); SemEval-2014 task 1, \
University of Trento; CC BY-NC-SA 3.0 |"""


def readme(records: Mapping[str, Record]) -> str:
    return "\n\n".join(filter(None, _blocks(records))) + "\n"


def _blocks(records: Mapping[str, Record]) -> Iterator[str]:
    results = {name: record.planned_runs() for name, record in records.items() if record.finished}
    pages = {name: SECTIONS[name].page(results) for name in results}
    yield _OPENING
    if any(record.quick for record in records.values()):
        yield _QUICK
    if unfinished := [f"`{name}`" for name in records if name not in results]:
        yield f"Sections not run to the end, and left out: {', '.join(unfinished)}."
    yield from _goal_blocks(pages)
    for name, page in pages.items():
        yield f"## {SECTIONS[name].title}"
        yield f"Section `{name}`; raw figures in [{name}.json]({name}.json)."
        yield from page.blocks
    yield _METHOD
    yield "## Hardware"
    machines = sorted({machine for name in results for machine in records[name].machines})
    yield markdown_table(
        ["Machine", "Sections"],
        [[it, ", ".join(name for name in results if it in records[name].machines)] for it in machines],
    )
    yield _CREDIT


def _goal_blocks(pages: Mapping[str, Page]) -> Iterator[str]:
    every = [goal for page in pages.values() for goal in page.goals]
    if every:
        yield f"## Goals: {sum(goal.met for goal in every)} of {len(every)} met"
        rows = [[goal.wanted, goal.measured, "met" if goal.met else "**missed**"] for goal in every]
        yield markdown_table(["Goal", "Measured", "Verdict"], rows)
