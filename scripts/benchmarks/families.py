"""Generated tables of many shapes, with their true groups. A true label of -1 is background."""

from collections.abc import Callable, Sequence

import numpy as np

from bioclust_gui.core.arrays import Floats, Ints

Rng = np.random.Generator
Labelled = tuple[Floats, Ints]


def _joined(parts: Sequence[Floats]) -> Labelled:
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def _size(rng: Rng, low: int, high: int) -> int:
    return int(np.exp(rng.uniform(np.log(low), np.log(high))))


def _centres(rng: Rng, k: int, columns: int, gap: float) -> Floats:
    """Crowded at random, with no two nearer than the gap."""
    centres, room = np.zeros((1, columns)), 0.3 * gap / columns**0.5
    while len(centres) < k:
        trial = rng.uniform(-room, room, columns)
        if np.linalg.norm(centres - trial, axis=1).min() >= gap:
            centres = np.vstack([centres, trial])
        room *= 1.003
    return centres


def _turn(rng: Rng, columns: int) -> Floats:
    return np.linalg.qr(rng.normal(size=(columns, columns)))[0]


def _clouds(rng: Rng, k: int, columns: int, gap: float, rows: int) -> Labelled:
    return _joined([rng.normal(c, 1, (rows, columns)) for c in _centres(rng, k, columns, gap)])


def _along(rng: Rng, rows: int) -> Floats:
    return rng.random(rows) if rng.random() < 0.6 else np.linspace(0, 1, rows)


def _arc(angles: Floats, radius: Floats | float) -> Floats:
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _blurred(rng: Rng, parts: Sequence[Floats], noise: float) -> Labelled:
    return _joined([rng.normal(part, noise) for part in parts])


def round_groups(rng: Rng) -> Labelled:
    columns = rng.choice([1, 2, 2, 3, 5, 10, 50])
    return _clouds(rng, rng.integers(2, 9), columns, rng.uniform(5, 9), _size(rng, 20, 600))


def touching(rng: Rng) -> Labelled:
    columns = rng.choice([2, 2, 3, 8])
    return _clouds(rng, rng.integers(2, 16), columns, rng.uniform(3.2, 4.5), _size(rng, 50, 500))


def many(rng: Rng) -> Labelled:
    return _clouds(rng, rng.integers(18, 55), 2, rng.uniform(4.2, 7), _size(rng, 40, 150))


def stretched(rng: Rng) -> Labelled:
    columns = rng.choice([2, 2, 4, 6])
    points, truth = _clouds(
        rng, rng.integers(2, 6), columns, rng.uniform(4, 7), _size(rng, 50, 400)
    )
    return points * np.geomspace(1, rng.uniform(3, 8), columns) @ _turn(rng, columns), truth


def unequal(rng: Rng) -> Labelled:
    columns = rng.choice([2, 2, 3, 6])
    centres = _centres(rng, rng.integers(2, 8), columns, rng.uniform(5, 8))
    return _joined(
        [rng.normal(c, rng.uniform(0.15, 1.3), (_size(rng, 25, 1500), columns)) for c in centres]
    )


def rings(rng: Rng) -> Labelled:
    rows, first = _size(rng, 120, 1200), rng.integers(2)
    radii = range(first, first + rng.integers(2, 5))
    parts = [_arc(2 * np.pi * _along(rng, rows), radius) for radius in radii]
    return _blurred(rng, parts, rng.uniform(0.02, 0.15))


def crescents(rng: Rng) -> Labelled:
    upper, lower = (_arc(np.pi * _along(rng, _size(rng, 80, 600)), 1) for _ in range(2))
    return _blurred(rng, [upper, (1, 0.5) - lower], rng.uniform(0.03, 0.11))


def spirals(rng: Rng) -> Labelled:
    arms, turns, rows = rng.integers(2, 4), rng.uniform(0.8, 1.6), _size(rng, 100, 800)
    steps = [0.3 + turns * _along(rng, rows) for _ in range(arms)]
    parts = [_arc(2 * np.pi * (step + arm / arms), arms * step) for arm, step in enumerate(steps)]
    return _blurred(rng, parts, rng.uniform(0.005, 0.1))


def slabs(rng: Rng) -> Labelled:
    """Evenly filled rectangles with narrow gaps, on a lattice or at random."""
    height, gap, step = rng.uniform(1, 6), rng.uniform(0.25, 0.6), rng.uniform(0.07, 0.14)
    lattice, parts = rng.random() < 0.4, []
    for at in range(rng.integers(2, 6)):
        grid = np.mgrid[0:1:step, 0:height:step].reshape(2, -1).T
        part = grid if lattice else rng.random(grid.shape) * (1, height)
        parts.append(part + np.array([at * (1 + gap), 0]))
    return _joined(parts)


def shells(rng: Rng) -> Labelled:
    shell = rng.normal(size=(_size(rng, 200, 1000), 3))
    shell /= np.linalg.norm(shell, axis=1, keepdims=True)
    return _blurred(rng, [shell, rng.normal(0, 0.12, (_size(rng, 100, 600), 3))], 0.05)


def medley(rng: Rng) -> Labelled:
    """Clouds, discs, bars and arcs side by side."""
    parts = []
    for centre in _centres(rng, rng.integers(3, 9), 2, 2.3):
        rows = _size(rng, 50, 700)
        shapes = (
            rng.normal(0, rng.uniform(0.1, 0.4), (rows, 2)),
            _arc(2 * np.pi * rng.random(rows), rng.uniform(0.4, 1.1) * rng.random(rows) ** 0.5),
            rng.uniform(-1, 1, (rows, 2)) * (1.2, 0.15),
            rng.normal(_arc(rng.uniform(3, 6.3) * rng.random(rows), 0.95), 0.06),
        )
        parts.append(centre + shapes[rng.integers(4)] @ _turn(rng, 2))
    return _joined(parts)


def _field(rng: Rng, rows: int) -> Floats:
    """Points in a square from -1 to 1: at random, or more evenly, as cells in a tissue are."""
    if rng.random() < 0.4:
        return rng.uniform(-1, 1, (rows, 2))
    step = 2 / rows**0.5
    return rng.normal(np.mgrid[-1:1:step, -1:1:step].reshape(2, -1).T, step * rng.uniform(0, 0.35))


def necks(rng: Rng) -> Labelled:
    """Evenly filled discs that touch, one of them perhaps cupped by a bowl."""
    field = _field(rng, _size(rng, 600, 4000))
    radius, overlap = rng.uniform(0.3, 0.48), rng.uniform(0.93, 1.03)
    from_centre = np.linalg.norm(field, axis=1)
    if rng.random() < 0.5:
        middles = (0.5, 0), (0.5 - overlap * (0.48 + radius), 0)
        one, other = (np.linalg.norm(field - middle, axis=1) for middle in middles)
        return _joined([field[one < 0.48], field[(other < radius) & (one >= 0.48)]])
    bowl = (from_centre > 0.65) & (from_centre < 1) & (field[:, 1] < rng.uniform(0, 0.7))
    disc = np.linalg.norm(field + np.array([0, 0.62 - radius]), axis=1) < radius
    return _joined([field[bowl], field[disc]])


def patches(rng: Rng) -> Labelled:
    """A dense patch inside a sparse field or beside it, and perhaps a group further off."""
    rows = _size(rng, 60, 500)
    sparse, dense = _field(rng, rows), _field(rng, int(rows * rng.uniform(0.7, 2.5)))
    middle, side = np.array([rng.choice([0, 1.5]), 0]), rng.uniform(0.15, 0.4)
    parts = [sparse[np.abs(sparse - middle).max(axis=1) > 1.2 * side], middle + side * dense]
    return _joined(parts + [rng.normal((0, 3), 0.3, (rows, 2))] * rng.integers(2))


def crossing(rng: Rng) -> Labelled:
    """Long clouds that cross or meet."""
    k, rows, parts = rng.integers(2, 5), _size(rng, 100, 600), []
    for angle in np.pi * (np.arange(k) + rng.uniform(0, 0.4, k)) / k:
        cloud = rng.normal((rng.uniform(-2, 2), 0), (1, rng.uniform(0.03, 0.15)), (rows, 2))
        parts.append(cloud @ _arc(angle + np.array([0, np.pi / 2]), 1))
    return _joined(parts)


def specimens(rng: Rng) -> Labelled:
    """Correlated and skewed measurements of a few overlapping kinds."""
    columns, parts = rng.choice([4, 8, 13, 30]), []
    loadings = rng.normal(0, 1 / columns**0.5, (2, columns))
    for centre in _centres(rng, rng.integers(2, 5), columns, rng.uniform(3.5, 6)):
        rows = _size(rng, 40, 250)
        part = rng.normal(size=(rows, columns)) + rng.normal(0, 1.5, (rows, 2)) @ loadings
        parts.append(np.exp(0.12 * (centre + part * rng.uniform(0.8, 1.2))))
    return _joined(parts)


def _with_strays(rng: Rng, share: float, margin: float) -> Labelled:
    points, truth = (medley, rings, crescents, spirals, unequal)[rng.integers(5)](rng)
    low, high, count = points.min(axis=0), points.max(axis=0), 2 + int(share * len(points))
    strays = low + (high - low) * rng.uniform(-margin, 1 + margin, (count, len(low)))
    return np.vstack([points, strays]), np.concatenate([truth, np.full(count, -1)])


def background(rng: Rng) -> Labelled:
    return _with_strays(rng, rng.uniform(0.05, 0.3), 0.05)


def outliers(rng: Rng) -> Labelled:
    return _with_strays(rng, 0.005, 2)


def nested(rng: Rng) -> Labelled:
    columns, rows = rng.choice([2, 3, 10]), _size(rng, 30, 200)
    families = _centres(rng, rng.integers(2, 5), columns, 40)
    centres = np.vstack([c + _centres(rng, rng.integers(2, 4), columns, 6) for c in families])
    return _joined([rng.normal(centre, 1, (rows, columns)) for centre in centres])


def rounded(rng: Rng) -> Labelled:
    points, truth = _clouds(rng, rng.integers(2, 6), rng.integers(1, 5), 7, _size(rng, 50, 900))
    return points.round(), truth


def repeated(rng: Rng) -> Labelled:
    points, truth = round_groups(rng)
    copies = rng.integers(1, 6, len(points))
    return points.repeat(copies, axis=0), truth.repeat(copies)


def few_samples(rng: Rng) -> Labelled:
    columns = rng.choice([2, 5, 50, 2000])
    gap = rng.uniform(1, 2) * max(8, 1.5 * columns**0.5)
    return _clouds(rng, rng.integers(2, 4), columns, gap, rng.integers(3, 9))


def cells(rng: Rng) -> Labelled:
    """Thirty principal components, with a drift inside each type."""
    parts = []
    for centre in _centres(rng, rng.integers(3, 11), 10, rng.uniform(9, 14)):
        rows = _size(rng, 40, 1200)
        part = rng.normal(0, rng.uniform(0.8, 1.4), (rows, 30)) * rng.lognormal(0, 0.15, (rows, 1))
        part[:, :10] += centre + rng.normal(size=(rows, 2)) @ rng.normal(0, 0.6, (2, 10))
        parts.append(part)
    return _joined(parts)


def cytometry(rng: Rng) -> Labelled:
    """Ten markers that are on or off, in populations of very unequal size."""
    kinds = np.unique(rng.random((rng.integers(4, 10), 10)) < 0.35, axis=0)
    parts = []
    for kind in kinds:
        shape = _size(rng, 100, 6000), 10
        signal = kind * rng.lognormal(rng.uniform(3.5, 5, 10), 0.55, shape)
        parts.append(np.arcsinh((signal + rng.normal(0, 3, shape)) / 5))
    return _joined(parts)


GROUPED: tuple[Callable[[Rng], Labelled], ...] = (
    *(round_groups, touching, many, stretched, unequal, rings, crescents, spirals, slabs, shells),
    *(medley, background, outliers, nested, rounded, repeated, few_samples, cells, cytometry),
    *(necks, patches, crossing, specimens),
)


def _shape(rng: Rng) -> tuple[int, int]:
    return _size(rng, 8, 8000), rng.choice([1, 2, 2, 3, 5, 8, 30, 300])


def gradient(rng: Rng) -> Floats:
    rows, columns = _size(rng, 60, 4000), rng.choice([2, 5, 12])
    along = rng.random((rows, 1))
    curve = along * rng.normal(size=columns) + 0.3 * along**2 * rng.normal(size=columns)
    return rng.normal(curve, rng.uniform(0.01, 0.1) * curve.std(axis=0).max())


def gene_profiles(rng: Rng) -> Floats:
    """Waves that peak at any hour, as z-scores."""
    phases = rng.uniform(0, 2 * np.pi, (_size(rng, 500, 5000), 1))
    waves = rng.normal(np.cos(np.linspace(0, 6, 12) - phases), rng.uniform(0.2, 0.7))
    return (waves - waves.mean(axis=1, keepdims=True)) / waves.std(axis=1, keepdims=True)


STRUCTURELESS: dict[str, Callable[[Rng], Floats]] = {
    "normal": lambda rng: rng.normal(size=_shape(rng)),
    "uniform": lambda rng: rng.random(_shape(rng)),
    "skewed": lambda rng: rng.lognormal(0, 0.5, _shape(rng)),
    "heavy tails": lambda rng: rng.standard_t(4, _shape(rng)),
    "scores": lambda rng: rng.binomial(9, 0.5, _shape(rng)).astype(float),
    "gradient": gradient,
    "gene profiles": gene_profiles,
}
