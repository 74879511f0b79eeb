"""Small classes of English words, by their normal forms."""

from gpsearch.features.text.words import word_set

NEGATIONS = word_set(
    """
    no not never nobody none nothing neither nor noone nowhere without
    deny denies denied denying refuse refuses refused refusing fail fails failed failing
    reject rejects rejected rejecting unable
    """
)
HEDGES = word_set(
    """
    may might could would should if whether unless possibly perhaps probably likely allegedly alleged
    suspected plan plans planned planning expected hope hopes hoped want wants wanted try tries tried trying
    propose proposes proposed intend intends intended seek seeks seeking considering believed
    claim claims claimed threatened urged asked
    """
)
SCOPE_ENDS = word_set(", ; : but only")
"""A negation or hedge reaches no further than these. "Not only" denies nothing."""

CLAUSE_OPENERS = word_set("that which who while when after before but and because where as if")
PREPOSITIONS = word_set(
    """
    about above across after against along among around as at before behind below beneath beside between
    beyond by despite during for from in inside into near of off on onto outside over since through to
    toward towards under until upon with within without
    """
)
FORMS_OF_BE = word_set("am is are was were be been being")

OPPOSITE_PARTICLES = tuple(
    (word_set(first), word_set(second))
    for first, second in (
        ("up", "down"),
        ("in", "out"),
        ("into inside indoors", "out outside outdoors"),
        ("on onto", "off"),
        ("over above", "under below beneath"),
        ("before", "after"),
        ("front", "behind"),
        ("near", "far"),
        ("toward towards", "away"),
    )
)

LIGHT_WORDS = word_set(
    """
    locate located situated based work works worked working use uses used using make makes made making
    take takes took taken taking place get gets got getting go goes went going member part call called
    name named know known live lives lived happen happened occur occurred exist existed become becomes became
    found wear wears wearing person people thing kind type
    """
)
"""A hypothesis uses these to state what a text leaves implicit: "is located in", "is wearing"."""
