"""A table of results as plain text, Markdown, LaTeX or CSV. Users' names stay text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpsearch.errors import InputError, suggestion
from gpsearch.evaluation.layout import printable, shortened, table_text, wrapped
from gpsearch.rules.export.latex import to_latex
from gpsearch.rules.rule import Rule

FORMATS = ("text", "markdown", "latex", "csv")

Cell = str | Rule
"""A rule is shown as its formula: as code in Markdown, and as mathematics in LaTeX."""

_PAGE_WIDTH = 80
"""About how many characters of a table fit across a page."""
_NUMBER = re.compile(r"[-+]?[0-9.]*")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    # After a line break, LaTeX would read these as its options.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "±": r"$\pm$", "≤": r"$\leq$", "≥": r"$\geq$"}
)


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1
    """So many columns are set left, and the figures after them right."""
    title: str = ""
    notes: Sequence[str] = ()
    """Sentences under the table. A CSV has neither these nor the title."""

    def render(self, to: str = "text") -> str:
        """The table in one of `FORMATS`, without a final newline."""
        writers = dict(zip(FORMATS, (self._text, self._markdown, self._latex, self._csv), strict=True))
        if to not in writers:
            raise InputError(
                f"Cannot write a table as '{to}'; choose from {', '.join(FORMATS)}.{suggestion(to, FORMATS)}"
            )
        return writers[to]()

    def __str__(self) -> str:
        return self._text()

    def _text(self) -> str:
        rows = [[shortened(str(name)), *(printable(str(cell)) for cell in rest)] for name, *rest in self.rows]
        table = table_text([shortened(name) for name in self.header], rows, self.text_columns)
        return "\n".join(filter(None, [wrapped(self.title), table, wrapped(" ".join(self.notes))]))

    def _markdown(self) -> str:
        header, *rows = ([*map(_markdown_cell, row)] for row in (self.header, *self.rows))
        alignment = [":--" if place < self.text_columns else "--:" for place in range(len(header))]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows))
        title = self.title and f"**{_markdown_cell(self.title.strip())}**"
        return "\n\n".join(filter(None, [title, table, _markdown_cell(" ".join(self.notes))]))

    def _latex(self) -> str:
        header, *rows = (" & ".join(map(_latex_cell, row)) + r" \\" for row in (self.header, *self.rows))
        alignment = ("l" * self.text_columns).ljust(len(self.header), "r")
        lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *rows]
        lines += [r"\hline", r"\end{tabular}"]
        widths = (
            max(len(str(cell)) + 2 for cell in cells) for cells in zip(self.header, *self.rows, strict=True)
        )
        if sum(widths) > _PAGE_WIDTH:
            # Without the graphicx package the table keeps its size.
            lines = [
                r"\providecommand{\resizebox}[3]{#3}",
                r"\resizebox{\linewidth}{!}{%",
                *lines[:-1],
                lines[-1] + "}",
            ]
        if sentences := [*filter(None, [self.title and self.title.removesuffix(".") + "."]), *self.notes]:
            caption = rf"\caption{{{_latex_cell(' '.join(sentences))}}}"
            lines = [r"\begin{table}", r"\centering", *lines, caption, r"\end{table}"]
        return "\n".join(lines)

    def _csv(self) -> str:
        from gpsearch.sources.spreadsheet import guarded  # The readers are slow to import.

        text = io.StringIO()
        rows = ([printable(str(cell)) for cell in row] for row in (self.header, *self.rows))
        safe = ([cell if _NUMBER.fullmatch(cell) else guarded(cell) for cell in row] for row in rows)
        csv.writer(text, lineterminator="\n").writerows(safe)
        return text.getvalue().removesuffix("\n")


def _markdown_cell(cell: Cell) -> str:
    text = printable(str(cell))
    if isinstance(cell, str):
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)
    fence = max(re.findall("`+", text), default="") + "`"
    return fence + text.replace("|", r"\|") + fence


def _latex_cell(cell: Cell) -> str:
    return printable(cell).translate(_LATEX_ESCAPES) if isinstance(cell, str) else f"${to_latex(cell)}$"
