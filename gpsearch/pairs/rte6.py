"""The search task of RTE-6 and RTE-7: topic folders, gold files and submissions."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gpsearch.errors import InputError
from gpsearch.files import write_text
from gpsearch.labels import ENTAILMENT, NO_LABEL, NOT_ENTAILMENT
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.sources.formats import decoded, opened
from gpsearch.sources.pairs import LONGEST_HYPOTHESIS, checked_text
from gpsearch.sources.rte_xml import parse_xml, text_in
from gpsearch.sources.sheet import listed

_CANDIDATES = Path("Main_Task/Main_evaluation_pairs.xml")
_HYPOTHESES = Path("Main_Task/Main_hypotheses.xml")
_GOLD_NAME = re.compile(r"GS|(?<![a-zA-Z])gs(?![a-zA-Z])")


class _Candidate(NamedTuple):
    topic: str
    hypothesis: str
    document: str
    sentence: str

    @property
    def id(self) -> str:
        return "/".join(self)


@dataclass(frozen=True)
class _Topic:
    id: str
    folder: Path
    hypotheses: dict[str, str]
    candidates: list[_Candidate]


def read_topics(folder: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Pairs:
    """A pair for each candidate sentence, with the id `topic/hypothesis/document/sentence`."""
    topics = _topics(Path(folder), options)
    candidates = [candidate for topic in topics for candidate in topic.candidates]
    if not candidates:
        raise InputError(f"{folder} has no <CANDIDATE> elements in any {_CANDIDATES.name}.")
    gold = _gold_file(Path(folder))
    return Pairs(
        ids=[candidate.id for candidate in candidates],
        texts=[text for topic in topics for text in _texts(topic, options)],
        hypotheses=[topic.hypotheses[it.hypothesis] for topic in topics for it in topic.candidates],
        labels=_labels(candidates, gold, options) if gold else [NO_LABEL] * len(candidates),
        columns={"topic": [candidate.topic for candidate in candidates]},
        source=str(folder),
    )


def write_submission(
    folder: str | Path,
    ids: Sequence[str],
    entailed: Sequence[bool],
    output: str | Path,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> None:
    """The task's answer file: every topic and hypothesis of `folder`, with the sentences that entail it."""
    topics = _topics(Path(folder), options)
    if differing := set(ids) ^ {candidate.id for topic in topics for candidate in topic.candidates}:
        raise InputError(
            f"A submission needs an answer for each candidate of {folder} and for nothing else."
            f" These ids are in only one of the two: {listed(sorted(differing), 3)}."
        )
    chosen = {id_ for id_, answer in zip(ids, entailed, strict=True) if answer}
    root = Element("entailment_corpus")
    for topic in topics:
        parent = SubElement(root, "TOPIC", t_id=topic.id)
        hypotheses = {h_id: SubElement(parent, "H", h_id=h_id) for h_id in topic.hypotheses}
        for it in dict.fromkeys(topic.candidates):
            if it.id in chosen:
                SubElement(
                    hypotheses[it.hypothesis], "text", doc_id=it.document, s_id=it.sentence, evaluation="YES"
                )
    indent(root)
    write_text(
        Path(output), f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
    )


def _topics(folder: Path, options: ReadOptions) -> list[_Topic]:
    if _is_topic(folder):
        return [_topic(folder, options)]
    folders = sorted(it for it in folder.glob("*/") if _is_topic(it) or it.name.startswith("Topic_"))
    if not folders:
        raise InputError(
            f"{folder} is not a folder of RTE-6 or RTE-7 topics: it has no Topic_*/{_CANDIDATES}."
            " For any other data, name a file."
        )
    return [_topic(it, options) for it in folders]


def _is_topic(folder: Path) -> bool:
    return (folder / _CANDIDATES.parent).is_dir()


def _topic(folder: Path, options: ReadOptions) -> _Topic:
    path = folder / _HYPOTHESES
    hypotheses = {}
    for element in _parse(path, options).iter("h"):
        h_id, text = _attribute(element, "h_id", path), element.find("text")
        if text is None or h_id in hypotheses:
            raise InputError(f"{path}: hypothesis {h_id} must occur once, with a <text> element.")
        hypotheses[h_id] = checked_text(text_in(text), f"{path}: hypothesis {h_id}", LONGEST_HYPOTHESIS)
    path = folder / _CANDIDATES
    root = _parse(path, options)
    topic_id = _attribute(next(root.iter("topic"), root), "id", path)
    candidates = [candidate for candidate, _ in _sentences_named(root, "candidate", topic_id, path)]
    if unknown := sorted({candidate.hypothesis for candidate in candidates} - hypotheses.keys()):
        raise InputError(f"{path} names hypotheses that {_HYPOTHESES.name} lacks: {listed(unknown)}.")
    return _Topic(topic_id, folder, hypotheses, candidates)


def _sentences_named(
    parent: Element, tag: str, topic: str, path: Path
) -> Iterator[tuple[_Candidate, Element]]:
    for hypothesis in parent.iter("h"):
        h_id = _attribute(hypothesis, "h_id", path)
        for it in hypothesis.iter(tag):
            yield _Candidate(topic, h_id, _attribute(it, "doc_id", path), _attribute(it, "s_id", path)), it


def _texts(topic: _Topic, options: ReadOptions) -> Iterator[str]:
    # Documents are looked up among the corpus's files, so an id can never lead outside the folder.
    corpus = topic.folder / "Corpus"
    paths = {path.stem: path for path in corpus.glob("*.xml")}
    sentences_of = cache(partial(_sentences, options=options))
    for it in topic.candidates:
        if it.document not in paths:
            raise InputError(f"{corpus} lacks {it.document}.xml, which {_CANDIDATES.name} names.")
        sentences = sentences_of(paths[it.document])
        if it.sentence not in sentences:
            raise InputError(
                f"{paths[it.document]} lacks sentence {it.sentence}, which {_CANDIDATES.name} names."
            )
        yield checked_text(sentences[it.sentence], f"{paths[it.document]}: sentence {it.sentence}")


def _sentences(path: Path, options: ReadOptions) -> dict[str, str]:
    return {_attribute(it, "s_id", path): text_in(it) for it in _parse(path, options).iter("s")}


def _gold_file(folder: Path) -> Path | None:
    places = [folder, folder.resolve().parent] if _is_topic(folder) else [folder]
    files = [it for place in places for it in sorted(place.glob("*.xml")) if _GOLD_NAME.search(it.stem)]
    files = [it for it in files if "novelty" not in it.name.lower() and not it.name.startswith(".")]
    files = [it for it in files if "main" in it.name.lower()] or files
    if len(files) > 1:
        raise InputError(
            f"{folder} has several gold files: {listed([it.name for it in files])}. Keep one there."
        )
    return files[0] if files else None


def _labels(candidates: list[_Candidate], gold: Path, options: ReadOptions) -> list[str]:
    elements = [(_attribute(it, "t_id", gold), it) for it in _parse(gold, options).iter("topic")]
    topics = {candidate.topic for candidate in candidates}
    unjudged = topics - {t_id for t_id, _ in elements}
    if unjudged == topics:
        raise InputError(
            f"{gold} has none of the topics {listed(sorted(topics))}. Is it another set's gold file?"
        )
    if unjudged:
        logging.getLogger("gpsearch").warning(
            "%s does not list %s, so no candidate there counts as entailing.", gold, listed(sorted(unjudged))
        )
    positives = {
        candidate
        for t_id, topic in elements
        for candidate, element in _sentences_named(topic, "text", t_id, gold)
        if element.get("evaluation", "YES").strip().upper() == "YES"
    }
    _report_unreachable(positives, positives.difference(candidates), gold)
    return [ENTAILMENT if candidate in positives else NOT_ENTAILMENT for candidate in candidates]


def _report_unreachable(positives: set[_Candidate], unreachable: set[_Candidate], gold: Path) -> None:
    if unreachable:
        logging.getLogger("gpsearch").warning(
            "%s: %d of its %d positives are not among the candidates read, such as %s. Recall and F1 here"
            " leave them out; for recall over the whole gold file, multiply recall by %.4f.",
            *(
                gold,
                len(unreachable),
                len(positives),
                min(unreachable).id,
                1 - len(unreachable) / len(positives),
            ),
        )


def _parse(path: Path, options: ReadOptions) -> Element:
    with opened(path) as stream, decoded(stream, options.encoding, str(path)) as lines:
        return parse_xml(lines, str(path))


def _attribute(element: Element, name: str, path: Path) -> str:
    if name not in element.attrib:
        raise InputError(f"{path}: a <{element.tag}> element has no '{name}' attribute.")
    return element.attrib[name].strip()
