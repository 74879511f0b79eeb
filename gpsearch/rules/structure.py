"""What a formula is made of: its size, depth, features, constants and labels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from gpsearch.labels import ways_of
from gpsearch.rules.formula import Apply, Comparison, Condition, Constant, Expression, Feature, Junction
from gpsearch.rules.rule import Clause, Rule

Node = Rule | Condition | Expression


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Apply():
            return node.operands
        case Comparison():
            return (node.left, node.right)
        case Junction():
            return node.conditions
        case Rule():
            return tuple(clause.condition for clause in node.clauses)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in reading order."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(children(current)))


def size(node: Node) -> int:
    """Operators (with each comparison, `and` and `or`), features and constants.

    A feature with its coefficient counts as one.
    """
    match node:
        case (
            Apply("mul", (Constant(), Feature()) | (Feature(), Constant()))
            | Apply("neg", (Feature(),))
            | Feature()
            | Constant()
        ):
            return 1
        case Junction():
            own = len(node.conditions) - 1
        case _:
            own = 0 if isinstance(node, Rule) else 1
    return own + sum(map(size, children(node)))


def depth(node: Node) -> int:
    """The number of levels. It does not recurse, so it can vet a tree of any depth."""
    levels, level = 0, list(children(node)) if isinstance(node, Rule) else [node]
    while level:
        levels += 1
        level = [child for parent in level for child in children(parent)]
    return levels


def features_of(node: Node) -> tuple[str, ...]:
    """Each feature once, in reading order."""
    return tuple(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Feature)))


def constants_of(node: Node) -> list[float]:
    """Every constant, in reading order."""
    return [part.value for part in walk(node) if isinstance(part, Constant)]


def map_expressions[AnyNode: Node](node: AnyNode, change: Callable[[Expression], Expression]) -> AnyNode:
    """The formula with `change` applied to each expression, after its operands, and no calibration."""
    result: Node = node
    match node:
        case Constant() | Feature():
            result = change(node)
        case Apply(operator, operands):
            result = change(Apply(operator, tuple(map_expressions(operand, change) for operand in operands)))
        case Comparison(left, relation, right):
            result = Comparison(map_expressions(left, change), relation, map_expressions(right, change))
        case Junction(connective, conditions):
            result = Junction(connective, tuple(map_expressions(part, change) for part in conditions))
        case Rule(clauses):
            changed = (Clause(clause.label, map_expressions(clause.condition, change)) for clause in clauses)
            result = replace(cast(Rule, node), clauses=tuple(changed), calibration=None)
    return cast(AnyNode, result)


def map_constants[AnyNode: Node](node: AnyNode, change: Callable[[float], float]) -> AnyNode:
    """The same formula with `change` applied to each constant, in reading order, and no calibration."""
    return map_expressions(node, lambda it: Constant(change(it.value)) if isinstance(it, Constant) else it)


def labels_of(rule: Rule) -> tuple[str, ...]:
    """Each label that the rule can give, once, in reading order."""
    return tuple(dict.fromkeys([*(clause.label for clause in rule.clauses), rule.otherwise]))


def rule_ways(rule: Rule) -> int:
    """3 where the rule tells contradiction from unknown, or has three classes of its own; otherwise 2."""
    return ways_of(labels_of(rule))
