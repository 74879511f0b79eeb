"""XML, and the pair files of the RTE challenges."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from gpsearch.errors import InputError
from gpsearch.pairs.options import ReadOptions
from gpsearch.sources.records import sheet_of_records
from gpsearch.sources.sheet import Sheet

DEEPEST_NESTING = 100
_CHUNK_LINES = 20_000
_PAIR = "pair"
_TOPIC_ATTRIBUTES = {"h_id", "s_id"}


class _Builder(TreeBuilder):
    """Folds the case of names, drops namespaces, and hands over each pair as it closes."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.pairs: list[Element] = []
        self._source = source
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise InputError(f"{self._source} nests XML elements more than {DEEPEST_NESTING} deep.")
        if attributes:
            attributes = {_plain(name): value for name, value in attributes.items()}
        return TreeBuilder.start(self, _plain(tag), attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        element = TreeBuilder.end(self, _plain(tag))
        if element.tag == _PAIR:
            self.pairs.append(element)
        return element


def parse_xml(lines: Iterator[str], source: str) -> Element:
    builder = _Builder(source)
    for _ in _feed(lines, builder, source):
        pass
    return builder.close()


def text_in(element: Element) -> str:
    return "".join(element.itertext()).strip()


def read_rte_xml(lines: Iterator[str], source: str, options: ReadOptions) -> Sheet:
    return sheet_of_records(_pair_records(lines, source), source, "pair", options)


def _pair_records(lines: Iterator[str], source: str) -> Iterator[dict[str, str]]:
    builder = _Builder(source)
    count = 0
    for _ in _feed(lines, builder, source):
        for pair in builder.pairs:
            count += 1
            yield _record(pair, f"{source}, pair {count}")
            pair.clear()
        builder.pairs.clear()
    if not count:
        root = builder.close()
        is_part_of_a_topic = any(it.attrib.keys() & _TOPIC_ATTRIBUTES for it in root.iter())
        remedy = (
            "It is part of an RTE-6 or RTE-7 set: name the whole folder."
            if is_part_of_a_topic
            else "XML is read as in the RTE challenges, a <t> and an <h> in each <pair>; or give CSV or JSON."
        )
        raise InputError(f"{source} is XML with the root <{root.tag}> and no <pair> elements. {remedy}")


def _record(pair: Element, place: str) -> dict[str, str]:
    record = {child.tag: text_in(child) for child in pair}
    if len(record) < len(pair):
        raise InputError(f"{place} repeats an element. A pair has one <t> and one <h>.")
    record = pair.attrib | record
    if "value" in record and "entailment" not in record:  # RTE-1
        record["entailment"] = record.pop("value")
    return record


def _feed(lines: Iterator[str], builder: _Builder, source: str) -> Iterator[None]:
    """Parses the text, pausing now and then. A DTD may be named, but is never opened."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import XMLParser

    parser = XMLParser(target=builder, forbid_entities=True, forbid_external=True)
    parser.parser.specified_attributes = True  # A DTD's defaults would multiply as entities do.
    # Expat calls the builder directly: the parser's own handlers would add nothing but time.
    parser.parser.ordered_attributes = False
    parser.parser.StartElementHandler, parser.parser.EndElementHandler = builder.start, builder.end
    blank_lines = 0
    try:
        for number, chunk in enumerate(iter(lambda: "".join(islice(lines, _CHUNK_LINES)), "")):
            if number == 0:  # XML allows nothing before its declaration, but people leave space there.
                blank_lines = chunk.count("\n") - chunk.lstrip().count("\n")
            parser.feed(chunk if number else chunk.lstrip())
            yield
        parser.close()
        yield
    except DefusedXmlException:
        raise InputError(
            f"{source} declares XML entities, which are not read. Write out their text."
        ) from None
    except ParseError as error:
        line_number, column = error.position
        raise InputError(
            f"{source}, line {line_number + blank_lines}, column {column + 1}: this is not well-formed XML"
            f" ({str(error).split(':')[0]}). Check that the file is whole, with &amp; for & and &lt; for <."
        ) from None


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower()
