"""A made-up flow cytometry experiment: blood from three healthy and three infected donors."""

import numpy as np

from bioclust_gui.core.dataset import SOURCE

EVENTS = 1500  # in each sample
CHANNELS = (
    "CD3 (FITC-A)",
    "CD4 (PE-A)",
    "CD8 (PerCP-A)",
    "CD19 (APC-A)",
    "CD56 (PE-Cy7-A)",
    "CD14 (BV421-A)",
)
# The arcsinh of each marker, then forward and side scatter in thousands.
POPULATIONS = {
    "CD4 T cell": (4.5, 4.8, 0.3, 0.2, 0.2, 0.3, 60, 20),
    "CD8 T cell": (4.3, 0.3, 5.2, 0.2, 0.5, 0.3, 62, 22),
    "B cell": (0.2, 0.3, 0.2, 4.6, 0.2, 0.3, 55, 18),
    "NK cell": (0.3, 0.2, 1.5, 0.2, 4.4, 0.3, 66, 28),
    "monocyte": (0.4, 2.0, 0.4, 0.4, 0.5, 5.3, 105, 70),
}
SHARES = {"healthy": (0.44, 0.21, 0.11, 0.09, 0.15), "infected": (0.27, 0.38, 0.07, 0.07, 0.21)}


def simulated_blood(random: np.random.Generator) -> dict[str, np.ndarray]:
    conditions = np.repeat(list(SHARES), 3)
    samples = [f"{condition} {at % 3 + 1}" for at, condition in enumerate(conditions)]
    shares = [random.dirichlet(250 * np.array(SHARES[condition])) for condition in conditions]
    kinds = np.concatenate([random.choice(len(POPULATIONS), EVENTS, p=own) for own in shares])
    levels = np.array(list(POPULATIONS.values()))[kinds]
    scatter = 1000 * levels[:, -2:] * random.lognormal(0, 0.13, (len(kinds), 2))
    markers = 150 * np.sinh(random.normal(levels[:, :-2], 0.42))
    values = np.hstack([scatter, markers]).round(1)
    return {
        SOURCE: np.repeat(samples, EVENTS),
        "condition": np.repeat(conditions, EVENTS),
        "simulated population": np.array(list(POPULATIONS))[kinds],
    } | dict(zip(("FSC-A", "SSC-A", *CHANNELS), values.T, strict=True))
