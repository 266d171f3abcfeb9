"""The clustering methods. A new one is a file that declares a METHOD, and an entry here."""

from bioclust_gui.methods import (
    automatic,
    dbscan,
    hdbscan,
    hierarchical,
    kmeans,
    kmedians,
    kmedoids,
    leiden,
    mixture,
    threshold,
    valleys,
)

# When no method is named, the first one that suits the data and the settings is used.
METHODS = {
    method.name: method
    for method in (
        automatic.METHOD,
        kmeans.METHOD,
        threshold.METHOD,
        dbscan.METHOD,
        kmedians.METHOD,
        kmedoids.METHOD,
        mixture.METHOD,
        hdbscan.METHOD,
        leiden.METHOD,
        hierarchical.METHOD,
        valleys.METHOD,
    )
}
