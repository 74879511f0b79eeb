"""Reading and printing the parts of a rule on their own."""

from gpsearch.rules.formula import Comparison, Constant
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.printer import condition_text


def parse_condition(text):
    return parse_rule(text).clauses[0].condition


def parse_expression(text):
    return parse_condition(f"{text} > 0").left


def expression_text(expression, values=None):
    return condition_text(Comparison(expression, ">", Constant(0)), values).removesuffix(" > 0")
