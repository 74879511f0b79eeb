"""Small classes of English words, by their normal forms."""

from gpsearch.features.text.words import word_set

NEGATIONS = word_set(
    """
    no not never nobody none nothing neither nor noone nowhere without hardly scarcely
    deny denies denied denying refuse refuses refused refusing fail fails failed failing
    reject rejects rejected rejecting unable incapable untrue false
    """
)
HEDGES = word_set(
    """
    may might could would should if whether unless possibly perhaps maybe probably likely unlikely possible
    allegedly alleged reportedly supposedly rumoured rumored suspect suspects suspected accused
    plan plans planned planning expected expects hope hopes hoped hoping want wants wanted
    try tries tried trying attempt attempts attempted aims propose proposes proposed intend intends intended
    seek seeks seeking considering considers believed believes doubt doubts predicts predicted
    claim claims claimed threatened threatens promised promises urged asked
    """
)
BREAKS = word_set(", ; : ( ) but")
"""A negation or hedge reaches no further than these."""
CONJUNCTIONS = word_set("and or")
RELATIVES = word_set("that which who")
CLAUSE_OPENERS = RELATIVES | word_set(
    "while when after before but and because where as if although though whereas"
)
PREPOSITIONS = tuple(
    """
    by of than to with near beside about above across after against along among around as at before behind
    below beneath between beyond despite during for from in inside into off on onto outside over since
    through toward towards under until upon within without
    """.split()  # noqa: SIM905
)
"""A preposition's number is its place here, counted from 1."""
NO_PREPOSITION, BY, OF, THAN, TO, WITH, NEAR, BESIDE = range(8)

FORMS_OF_BE = word_set("am is are was were be been being 're 'm")
AUXILIARIES = FORMS_OF_BE | word_set(
    "has have had do does did will would shall should can could may might must"
)
DETERMINERS = word_set("a an the this these those some any each every no my our your his her its their")
PRONOUNS = word_set("i we you he she it they there")

OPPOSITE_PARTICLES = tuple(
    (word_set(first), word_set(second))
    for first, second in (
        ("into inside indoors", "out outside outdoors"),
        ("up", "down"),
        ("in", "out"),
        ("on onto", "off"),
        ("over above", "under below beneath"),
        ("before", "after"),
        ("front", "behind"),
        ("near", "far"),
        ("toward towards", "away"),
        ("more most", "less least fewer fewest"),
        ("many", "few"),
        ("he", "she"),
    )
)
PERSONAL = word_set("i me my mine myself we our ours ?")
"""Not "you": an answer rightly turns "members may" into "you may"."""
UNIVERSALS = word_set("all every everyone everybody everything always entire entirely completely")
EXCLUSIVES = word_set("only solely exclusively alone sole")
MAJORITIES = UNIVERSALS | word_set("most mostly usually majority")

LIGHT_WORDS = word_set(
    """
    locate located situated based work works worked working use uses used using make makes made making
    take takes took taken taking place get gets got getting go goes went going member part call called
    name named know known live lives lived happen happened occur occurred exist existed become becomes became
    found wear wears wearing person people thing kind type
    """
)
"""A hypothesis uses these to state what a text leaves implicit: "is located in", "is wearing"."""

RISES = word_set("rise grow growth increase climb soar surge gain expand raise boost improve double")
FALLS = word_set("fall shrink decrease decline drop plunge plummet slump dip reduce lower worsen halve")
"""Base forms. Each rise is the opposite of each fall, which WordNet says of only a few."""
MOTIONS = word_set("go goes going went gone come comes came move moves moved")
"""With "up" or "down" these are rises and falls too."""

SYMMETRIC_WORDS = word_set(
    """
    meet meets met meeting marry marries married wed divorced dated dating border borders bordered bordering
    equal equals resemble resembles resembled similar different next close adjacent related opposite
    merge merges merged tied drew friend partner neighbour neighbor sibling cousin colleague rival
    say says said
    """
)
"""What stands before and after these can change places."""

EXACT, ABOUT, MORE_THAN, AT_LEAST, LESS_THAN, AT_MOST = range(6)
BOUNDS = {
    word: bound
    for bound, words in {
        ABOUT: "about around approximately roughly nearly almost circa",
        MORE_THAN: "over above after exceeds exceeded exceeding",
        -MORE_THAN: "more greater higher larger longer older excess",
        AT_LEAST: "least",
        -AT_LEAST: "minimum upwards",
        LESS_THAN: "under below before",
        -LESS_THAN: "less fewer lower smaller shorter younger",
        AT_MOST: "most",
        -AT_MOST: "maximum up",
    }.items()
    for word in words.split()
}
"""What a word says of the next number (or, for "before" and "after", of the next year).

It is negative where a preposition comes between: "more than".
"""
