import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.features.catalogue import FEATURES
from gpsearch.features.selection import resolve_names
from gpsearch.table import Table


def table_of(names, settings):
    return Table(np.array([]), np.array([]), names, np.empty((0, len(names))), settings=settings)


def test_names_and_groups_resolve_in_order_without_repeats():
    assert resolve_names("all") == tuple(FEATURES)
    assert resolve_names(" rel_h, paper") == ("rel_h", "rel_t", "cos_word", "cos_syn", "cos_ant")


def test_plain_is_all_but_the_summaries():
    assert set(FEATURES) - set(resolve_names("plain")) == {"support", "containment", "clash", "denial"}


def test_a_minus_removes_a_name_or_a_group_from_what_stands_before_it():
    assert resolve_names("paper,-rel_t,-cos_syn,rel_t") == ("rel_h", "cos_word", "cos_ant", "rel_t")
    assert resolve_names(["support", "rel_h", "-paper"]) == ("support",)


@pytest.mark.parametrize(
    ("names", "settings", "plain"),
    [
        (("support", "rel_h", "mine"), {"version": 1}, ("rel_h", "mine")),
        (("support", "mine"), None, ("support", "mine")),
        (("support", "clash"), {"version": 1}, ("support", "clash")),
    ],
)
def test_plain_drops_only_our_own_summaries_from_a_table(names, settings, plain):
    assert resolve_names("plain", table_of(names, settings)) == plain
    assert resolve_names("all", table_of(names, settings)) == names


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ("rel_t,cos_wrod", "mean 'cos_word'"),
        ("plain,-lenght_t", "mean 'length_t'"),
        ("-length_t", "as in 'plain,-length_t'"),
        (" ,", "No feature"),
        ("rel_t,-rel_t", "No feature"),
        (["plain", 3], "a name or a function, not 3"),
    ],
)
def test_a_bad_selection_is_refused(selection, message):
    with pytest.raises(InputError, match=message):
        resolve_names(selection)
