"""The bits that describe a token. Numba's cache holds their values, so add new ones at the end of a group."""

# What a token is, wherever it stands.
(
    CONTENT, PUNCTUATION, NOUN, VERB, ADJECTIVE, ADVERB, CAN_BE_VERB, PARTICIPLE, CAPITALISED, PROPER,
    QUANTITY, DATE, YEAR, ORDINAL, LIGHT, NEGATION, HEDGE, CONDITION, QUESTION_MARK, BREAK, CLAUSE_OPENER,
    CONJUNCTION, RELATIVE, BE, AUXILIARY, DETERMINER, PRONOUN, SYMMETRIC, STARTS_PHRASE, ONLY, POSSESSIVE,
    RISE, FALL,
) = (1 << bit for bit in range(33))  # fmt: skip

# What a word is in its sentence.
(
    NAME, COMMON_NOUN, PREDICATE, PASSIVE, HAS_AGENT, AFTER_WORD, AFTER_PUNCTUATION, FIRST_HEDGED, OWNER,
) = (1 << bit for bit in range(48, 57))  # fmt: skip

NOMINAL = NAME | COMMON_NOUN | QUANTITY
