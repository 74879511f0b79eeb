import json
import os

import numpy as np

P = dict(  # noqa: C408
    K=12.0,
    s=0.1,
    gamma=0.0,
    weak_share=0.005,
    op=2.0,
    junction=1.5,
    weak=4.0,
    Kn=0.06,
    V=3000,
    relief=0.95,
    occam=0.08,
    share=0.25,
    stiff=0.03,
    cheap=0.7,
    plain=2.5,
    leaf=0.0,
    const=2.0,
    top=2,
    z=3.3,
    steps=10,
    within=0.03,
    soften=0.5,
    model=0.5,
    patience=30,
    gens=20,
    pop=256,
    entrants=16,
    fresh=0.0,
    pars=[0.1, 0.3, 0.6, 1, 1, 2],
)
P.update(json.loads(os.environ.get("TUNE", "{}")))


def kernel():
    return np.array(
        [
            P[k]
            for k in ["K", "s", "gamma", "weak_share", "op", "junction", "weak", "Kn", "V", "relief", "occam"]
        ],
        float,
    )
