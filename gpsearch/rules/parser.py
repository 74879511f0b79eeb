"""Text to formulas, by precedence climbing."""

import math
from functools import reduce
from typing import Literal, cast

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT, THREE_WAY, UNKNOWN
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature, Junction
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import AnyNode, depth, size
from gpsearch.rules.tokens import END, NAME, NUMBER, QUOTED, Token, error_at, tokenize

MAX_LENGTH = 50_000
MAX_SIZE = 2_000
MAX_DEPTH = 100

_OR, _AND, _COMPARE, _SUM, _PRODUCT, _POWER = range(1, 7)
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow"}
_SUPERSCRIPTS = {"²": "square", "³": "cube"}
_RELATIONS = ("<", "<=", ">", ">=")
_BINDING = (
    {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
    | dict.fromkeys(_RELATIONS, _COMPARE)
    | dict.fromkeys(("^", *_SUPERSCRIPTS), _POWER)
)
_LABELS = {label: label for label in (*THREE_WAY, NOT_ENTAILMENT)} | {"neutral": UNKNOWN}
_FUNCTIONS = {name: operator.arity for name, operator in OPERATORS.items()} | {"sqrt": 1}
_TOO_DEEP = f"The formula is nested more than {MAX_DEPTH} levels deep. Write a flatter one."


def parse_rule(text: str, name: str = "rule") -> Rule:
    """A bare condition (entailment where it holds), or `if A then LABEL else if B then ... else LABEL`."""
    parser = _Parser(text)
    return parser.finish(parser.rule(name))


def parse_condition(text: str) -> Condition:
    parser = _Parser(text)
    return parser.finish(parser.condition(_OR))


def parse_expression(text: str) -> Expression:
    parser = _Parser(text)
    return parser.finish(parser.expression(_SUM))


def fold(node: Apply) -> Apply:
    """The single operator that `x^2`, `x^3` or `a / (1 + abs(b))` spells; any other node as it is."""
    match node:
        case Apply("pow", (base, Constant(2))):
            return Apply("square", (base,))
        case Apply("pow", (base, Constant(3))):
            return Apply("cube", (base,))
        case Apply("div", (numerator, Apply("add", (Constant(1), Apply("abs", (damper,)))))):
            return Apply("damp", (numerator, damper))
    return node


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
        if not text.strip():
            raise InputError("The formula is empty. Write a condition such as 'rel_h > rel_t + 0.6'.")
        self.text = text
        self.tokens = list(tokenize(text))
        self.position = 0
        self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, kind: str) -> bool:
        found = self.next.kind == kind
        self.position += found
        return found

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self.unexpected(f"'{kind}'")

    def unexpected(self, wanted: str) -> InputError:
        found = END if self.next.kind == END else repr(self.next.text[:40])
        return self.error(self.next, f"expected {wanted}, but found {found}.")

    def error(self, token: Token, problem: str) -> InputError:
        return error_at(self.text, token.place, problem)

    def finish(self, node: AnyNode) -> AnyNode:
        if self.next.kind != END:
            raise self.unexpected("an operator or the end")
        if depth(node) > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        if size(node) > MAX_SIZE:
            raise InputError(f"The formula has size {size(node):,}; the limit is {MAX_SIZE:,}.")
        return node

    def rule(self, name: str) -> Rule:
        if not self.accept("if"):
            return Rule((Clause(ENTAILMENT, self.condition(_OR)),), NOT_ENTAILMENT, name)
        clauses = []
        while True:
            condition = self.condition(_OR)
            self.expect("then")
            clauses.append(Clause(self.label(), condition))
            if not self.accept("elif"):
                self.expect("else")
                if not self.accept("if"):
                    return Rule(tuple(clauses), self.label(), name)

    def label(self) -> str:
        if self.next.kind not in (NAME, QUOTED):
            raise self.unexpected("a label")
        token = self.take()
        if token.kind == QUOTED:
            return token.text
        if token.text.lower() not in _LABELS:
            hint = suggestion(token.text, _LABELS) or " Put a label of your own in double quotes."
            raise self.error(token, f"'{token.text}' is not an entailment label.{hint}")
        return _LABELS[token.text.lower()]

    def condition(self, binding: int) -> Condition:
        return self.as_condition(self.climb(binding))

    def as_condition(self, node: Condition | Expression) -> Condition:
        if not isinstance(node, Condition):
            raise self.unexpected("an operator or a comparison (<, <=, > or >=)")
        return node

    def expression(self, binding: int) -> Expression:
        start = self.next
        return self.as_expression(self.climb(binding), start)

    def as_expression(self, node: Condition | Expression, start: Token) -> Expression:
        if isinstance(node, Condition):
            raise self.error(start, "a condition cannot be used as a number.")
        return node

    def climb(self, binding: int) -> Condition | Expression:
        """An operand, and the operators after it that bind at least this tightly."""
        self.nesting += 1
        if self.nesting > 2 * MAX_DEPTH:  # A level can take two: an operator, then its parenthesis.
            raise InputError(_TOO_DEEP)
        start = self.next
        node = self.operand()
        while _BINDING.get(self.next.kind, 0) >= binding:
            if self.next.kind in ("and", "or"):
                node = self.junction(self.as_condition(node))
            elif self.next.kind in _RELATIONS:
                node = self.comparisons(self.as_expression(node, start))
            else:
                node = self.arithmetic(self.as_expression(node, start))
        self.nesting -= 1
        return node

    def junction(self, first: Condition) -> Junction:
        connective = cast(Literal["and", "or"], self.next.kind)
        conditions = [first]
        while self.accept(connective):
            conditions.append(self.condition(_BINDING[connective] + 1))
        return Junction(connective, tuple(conditions))

    def comparisons(self, left: Expression) -> Condition:
        """One comparison, or a chain such as `0 < x < 1`."""
        chain = []
        while self.next.kind in _RELATIONS:
            relation = cast(Literal["<", "<=", ">", ">="], self.take().kind)
            chain.append(Comparison(left, relation, left := self.expression(_SUM)))
        return chain[0] if len(chain) == 1 else Junction("and", tuple(chain))

    def arithmetic(self, left: Expression) -> Expression:
        symbol = self.take().kind
        if symbol in _SUPERSCRIPTS:
            if self.next.kind in _SUPERSCRIPTS:
                raise self.error(self.next, "write this power with ^.")
            return Apply(_SUPERSCRIPTS[symbol], (left,))
        right = self.expression(min(_BINDING[symbol] + 1, _POWER))
        return fold(Apply(_ARITHMETIC[symbol], (left, right)))

    def operand(self) -> Condition | Expression:
        if self.next.kind not in (NUMBER, NAME, QUOTED, "(", "-", "+"):
            raise self.unexpected("a feature, a number or '('")
        token = self.take()
        if token.kind == NUMBER:
            if math.isinf(value := float(token.text)):
                raise self.error(token, "this number is too large.")
            return Constant(value)
        if token.kind == "(":
            inner = self.climb(_OR)
            self.expect(")")
            return inner
        if token.kind in ("-", "+"):
            return self.signed(token)
        return self.call(token) if token.kind == NAME and self.accept("(") else Feature(token.text)

    def signed(self, sign: Token) -> Expression:
        operand = self.expression(_POWER)
        if sign.kind == "+":
            return operand
        return Constant(-operand.value) if isinstance(operand, Constant) else Apply("neg", (operand,))

    def call(self, token: Token) -> Expression:
        name = token.text.lower()
        if name not in _FUNCTIONS:
            hint = suggestion(name, _FUNCTIONS) or " Use min, max, abs or sqrt, or * to multiply."
            raise self.error(token, f"there is no function '{token.text}'.{hint}")
        operands = [self.expression(_SUM)]
        while self.accept(","):
            operands.append(self.expression(_SUM))
        self.expect(")")
        if name in ("min", "max") and len(operands) > 2:
            return reduce(lambda left, right: Apply(name, (left, right)), operands)
        if len(operands) != _FUNCTIONS[name]:
            wanted = "one argument" if _FUNCTIONS[name] == 1 else "two arguments"
            raise self.error(token, f"{name} takes {wanted}, not {len(operands)}.")
        return Apply("pow", (operands[0], Constant(0.5))) if name == "sqrt" else Apply(name, tuple(operands))
