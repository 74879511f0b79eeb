from gpsearch.features.compute import compute_table
from gpsearch.features.settings import FeatureSettings
from gpsearch.pairs import Pairs

BOTH_PAPERS = (
    *("rel_t", "rel_h", "rel_t_idf", "rel_h_idf"),
    *("cos_word", "cos_syn", "cos_ant", "cos_word_log", "cos_syn_log", "cos_ant_log"),
)


def pairs_of(texts, hypotheses, **fields):
    return Pairs(
        [str(row) for row in range(len(texts))], list(texts), list(hypotheses), [""] * len(texts), **fields
    )


def features_of(text, hypothesis, **settings):
    table = compute_table(pairs_of([text], [hypothesis]), BOTH_PAPERS, FeatureSettings(**settings))
    return dict(zip(table.names, table.values[0], strict=True))
