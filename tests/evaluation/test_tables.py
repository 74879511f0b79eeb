import csv

import pytest

from gpsearch.errors import InputError
from gpsearch.evaluation.tables import TextTable
from gpsearch.rules.parser import parse_rule

TABLE = TextTable(
    ["Rule", "Formula", "95%"],
    [["=a|b_c <i>\n_x_", parse_rule('"p|`q" > 1'), "-1.5"], [r"[\input{x}] & $5", "", "<0.0001"]],
    text_columns=2,
    title="a_b.csv",
    notes=["In %."],
)


def test_markdown_keeps_names_as_text_and_formulas_as_code():
    assert TABLE.render("markdown").splitlines()[2:6] == [
        "| Rule | Formula | 95% |",
        "| :-- | :-- | --: |",
        r'| =a\|b_c \<i\> \_x\_ | ``"p\|`q" > 1`` | -1.5 |',
        r"| \[\\input{x}\] \& \$5 |  | \<0.0001 |",
    ]


def test_latex_keeps_names_as_text_and_formulas_as_mathematics():
    assert TABLE.render("latex").splitlines()[2:-1] == [
        r"\begin{tabular}{llr}",
        r"\hline",
        r"Rule & Formula & 95\% \\",
        r"\hline",
        r"=a\textbar{}b\_c $<$i$>$ \_x\_ & $\mathrm{p{|}{`}q} > 1$ & -1.5 \\",
        r"{[}\textbackslash{}input\{x\}{]} \& \$5 &  & $<$0.0001 \\",
        r"\hline",
        r"\end{tabular}",
        r"\caption{a\_b.csv. In \%.}",
    ]


def test_a_spreadsheet_runs_no_name_and_reads_numbers_as_numbers():
    rows = list(csv.reader(TABLE.render("csv").splitlines()))
    assert rows[1] == ["'=a|b_c <i> _x_", '"p|`q" > 1', "-1.5"]


def test_a_misspelt_format_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'markdown'"):
        TABLE.render("markdwn")
