"""All the features that come from the alignment."""

import numpy as np

from gpsearch.features.batch import Batch
from gpsearch.features.ragged import Floats
from gpsearch.features.rich.comparison import Comparison
from gpsearch.features.rich.coverage import Coverage
from gpsearch.features.rich.order import Links, Roles
from gpsearch.features.rich.polarity import Polarity
from gpsearch.features.rich.summaries import clash, containment, denial, support


def compute(batch: Batch) -> dict[str, Floats]:
    comparison = Comparison(batch)
    coverage, polarity = Coverage(comparison), Polarity(comparison)
    links, roles = Links(comparison), Roles(comparison)
    features = {
        "support": support(comparison, polarity, links, roles),
        "containment": containment(comparison, coverage, polarity, links, roles),
        "clash": clash(coverage, polarity),
        "denial": denial(coverage, polarity),
        **coverage.features(),
        **polarity.features(),
        **links.features(),
        **roles.features(),
    }
    return {name: np.asarray(values, np.float64) for name, values in features.items()}
