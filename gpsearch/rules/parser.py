"""Text to formulas, by precedence climbing."""

import math
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import reduce
from typing import Any

from gpsearch.errors import InputError, suggestion
from gpsearch.labels import CONTRADICTION, ENTAILMENT, NOT_ENTAILMENT, THREE_WAY, UNKNOWN
from gpsearch.rules.formula import (
    Apply,
    Clause,
    Comparison,
    Condition,
    Constant,
    Expression,
    Feature,
    Junction,
    fold,
)
from gpsearch.rules.operators import OPERATORS
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import Node, depth, size
from gpsearch.rules.tokens import END, NAME, NUMBER, QUOTED, Lexeme, error_at, tokenize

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
_ONLY_OF_ENTAILMENT = (ENTAILMENT, NOT_ENTAILMENT, CONTRADICTION)
"""Other tasks have classes called "neutral" and "unknown" too."""
_MISSPELLING_SIMILARITY = 0.85
_FUNCTION_SPELLINGS = {"ln": "log"}
_FUNCTIONS = {name: operator.arity for name, operator in OPERATORS.items()}


def parse_rule(text: str, name: str = "rule") -> Rule:
    """A bare condition (entailment where it holds), or `if A then LABEL else if B then ... else LABEL`."""
    parser = _Parser(text)
    return parser.finish(parser.rule(name))


@dataclass
class _Open:
    """An operator, parenthesis or function that waits for an operand."""

    tokens: list[Lexeme]
    """More than one in a chain of comparisons."""
    binding: int
    """Operators that bind at least this tightly belong to that operand."""
    operands: list[Any] = field(default_factory=list)

    @property
    def kind(self) -> Any:
        return self.tokens[0].kind


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
        if not text.strip():
            raise InputError("The formula is empty. Write a condition such as 'rel_h > rel_t + 0.6'.")
        self.text = text
        self.tokens = list(tokenize(text))
        self.position = 0

    @property
    def next(self) -> Lexeme:
        return self.tokens[self.position]

    def take(self) -> Lexeme:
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

    def error(self, token: Lexeme, problem: str) -> InputError:
        return error_at(self.text, token.place, problem)

    def finish[AnyNode: Node](self, node: AnyNode) -> AnyNode:
        if self.next.kind != END:
            raise self.unexpected("an operator or the end")
        if depth(node) > MAX_DEPTH:
            raise InputError(
                f"The formula is more than {MAX_DEPTH} levels deep. Split long sums with parentheses."
            )
        if size(node) > MAX_SIZE:
            raise InputError(f"The formula has size {size(node):,}; the limit is {MAX_SIZE:,}.")
        return node

    def rule(self, name: str) -> Rule:
        if not self.accept("if"):
            return Rule((Clause(ENTAILMENT, self.condition()),), NOT_ENTAILMENT, name)
        conditions, tokens = [], []
        while True:
            conditions.append(self.condition())
            self.expect("then")
            tokens.append(self.label())
            if not self.accept("elif"):
                self.expect("else")
                if not self.accept("if"):
                    *labels, otherwise = self.labels([*tokens, self.label()])
                    return Rule(tuple(map(Clause, labels, conditions, strict=True)), otherwise, name)

    def label(self) -> Lexeme:
        sign = "-" * self.accept("-")
        if self.next.kind not in ((NUMBER,) if sign else (NAME, QUOTED, NUMBER)):
            raise self.unexpected("a label")
        token = self.take()
        return token._replace(text=sign + token.text)

    def labels(self, tokens: list[Lexeme]) -> list[str]:
        """Entailment labels in their standard spelling, and the user's own class names as they are."""
        unquoted = [token for token in tokens if token.kind != QUOTED]
        is_entailment = all(token.text.lower() in _LABELS for token in tokens) or any(
            get_close_matches(token.text.lower(), _ONLY_OF_ENTAILMENT, cutoff=_MISSPELLING_SIMILARITY)
            for token in unquoted
        )
        if not is_entailment:
            return [token.text for token in tokens]
        for token in unquoted:
            if token.text.lower() not in _LABELS:
                hint = suggestion(token.text, _LABELS) or " Put labels of your own in double quotes."
                raise self.error(token, f"'{token.text}' is not an entailment label.{hint}")
        return [token.text if token.kind == QUOTED else _LABELS[token.text.lower()] for token in tokens]

    def condition(self) -> Condition:
        return self.as_condition(self.climb(_OR))

    def as_condition(self, node: Condition | Expression) -> Condition:
        if not isinstance(node, Condition):
            raise self.unexpected("an operator or a comparison (<, <=, > or >=)")
        return node

    def as_expression(self, node: Condition | Expression, user: Lexeme) -> Expression:
        if isinstance(node, Condition):
            raise self.error(user, "a condition cannot be used as a number.")
        return node

    def climb(self, binding: int) -> Condition | Expression:
        """Operands joined by operators that bind at least this tightly. No nesting makes it recurse."""
        stack: list[_Open] = []
        node: Condition | Expression = self.leaf(stack)
        while True:
            if _BINDING.get(self.next.kind, 0) < (stack[-1].binding if stack else binding):
                if not stack:
                    return node
                self.give(stack[-1], node)
                node = self.leaf(stack) if self.continues(stack[-1]) else self.close(stack.pop())
            elif self.next.kind in _SUPERSCRIPTS:
                node = self.superscript(node)
            else:
                stack.append(_Open([self.next], min(_BINDING[self.next.kind] + 1, _POWER)))
                self.give(stack[-1], node)
                self.take()
                node = self.leaf(stack)

    def leaf(self, stack: list[_Open]) -> Expression:
        """The next feature or number. Signs, parentheses and functions before it go on the stack."""
        while self.next.kind in (NUMBER, NAME, QUOTED, "(", "-", "+"):
            token = self.take()
            if token.kind == NUMBER:
                if math.isinf(value := float(token.text)):
                    raise self.error(token, "this number is too large.")
                return Constant(value)
            if token.kind == QUOTED or (token.kind == NAME and not self.accept("(")):
                return Feature(token.text)
            stack.append(_Open([token], _POWER if token.kind in ("-", "+") else _OR))
        raise self.unexpected("a feature, a number or '('")

    def give(self, waiting: _Open, node: Condition | Expression) -> None:
        if waiting.kind in ("and", "or"):
            self.as_condition(node)
        elif waiting.kind != "(":
            self.as_expression(node, waiting.tokens[-1])
        waiting.operands.append(node)

    def continues(self, waiting: _Open) -> bool:
        """Whether another operand follows, as in `a and b and c`, `0 < x < 1` or `min(a, b)`."""
        if waiting.kind in _RELATIONS and self.next.kind in _RELATIONS:
            waiting.tokens.append(self.take())
            return True
        if waiting.kind in ("and", "or"):
            return self.accept(waiting.kind)
        return waiting.kind == NAME and self.accept(",")

    def close(self, waiting: _Open) -> Condition | Expression:
        kind, operands = waiting.kind, tuple(waiting.operands)
        if kind in ("(", NAME):
            self.expect(")")
            return operands[0] if kind == "(" else self.call(waiting.tokens[0], operands)
        if kind in ("and", "or"):
            return Junction(kind, operands)
        if kind in _RELATIONS:
            relations: list[Any] = [token.kind for token in waiting.tokens]
            chain = tuple(map(Comparison, operands[:-1], relations, operands[1:], strict=True))
            return chain[0] if len(chain) == 1 else Junction("and", chain)
        if len(operands) == 2:
            return fold(Apply(_ARITHMETIC[kind], operands))
        if kind == "+":
            return operands[0]
        return Constant(-operands[0].value) if isinstance(operands[0], Constant) else Apply("neg", operands)

    def superscript(self, base: Condition | Expression) -> Expression:
        token = self.take()
        if self.next.kind in _SUPERSCRIPTS:
            raise self.error(token, "write this power with ^.")
        return Apply(_SUPERSCRIPTS[token.kind], (self.as_expression(base, token),))

    def call(self, token: Lexeme, operands: tuple[Expression, ...]) -> Expression:
        name = token.text.lower()
        name = _FUNCTION_SPELLINGS.get(name, name)
        if name not in _FUNCTIONS:
            hint = suggestion(name, _FUNCTIONS) or " Use min, max, abs, sqrt, log or exp, or * to multiply."
            raise self.error(token, f"there is no function '{token.text}'.{hint}")
        if name in ("min", "max") and len(operands) > 2:
            return reduce(lambda left, right: Apply(name, (left, right)), operands)
        if len(operands) != _FUNCTIONS[name]:
            wanted = "one argument" if _FUNCTIONS[name] == 1 else "two arguments"
            raise self.error(token, f"{name} takes {wanted}, not {len(operands)}.")
        return Apply(name, operands)
