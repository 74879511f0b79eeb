"""The bits that describe a token. Compiled code holds their values, so add new ones at the end."""

# What a token is, wherever it stands.
(
    CONTENT, PUNCTUATION, NOUN, VERB, ADJECTIVE, ADVERB, CAN_BE_VERB, PARTICIPLE, CAPITALISED, PROPER,
    QUANTITY, DATE, LIGHT, NEGATION, HEDGE, BREAK, CLAUSE_OPENER, CONJUNCTION, RELATIVE, PREPOSITION,
    BE, AUXILIARY, DETERMINER, PRONOUN, POSSESSIVE, SYMMETRIC, STARTS_PHRASE, SUPERLATIVE, ONLY,
) = (1 << bit for bit in range(29))  # fmt: skip

# What a word is in its sentence.
(
    NAME, COMMON_NOUN, PREDICATE, PASSIVE, HAS_AGENT, OWNER, HEDGED, AFTER_WORD, AFTER_BE, AFTER_PUNCTUATION,
    HEDGE_HEAD, NEGATION_HEAD,
) = (1 << bit for bit in range(48, 60))  # fmt: skip

NOMINAL = NAME | COMMON_NOUN | QUANTITY
