"""Cell Ranger's HDF5 matrices: one group from version 3 on, and one for each genome before."""

from typing import Any

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work, drain
from bioclust_gui.formats.cells import hdf5
from bioclust_gui.formats.cells.assembly import KIND, Cells, assembled, check_shape
from bioclust_gui.formats.cells.compressed import Compressed, from_triplets
from bioclust_gui.formats.readers.format import Reader
from bioclust_gui.formats.source import Source

_MEMBERS = {"barcodes", "data", "indices", "indptr", "shape"}


def _groups(file: Any) -> list[Any]:
    return [each for each in file.values() if hasattr(each, "keys") and {*each} >= _MEMBERS]


def _recognises(source: Source) -> bool:
    if not hdf5.is_hdf5(source):
        return False
    with hdf5.opened(source.path, source.name) as file:
        return bool(_groups(file))


def _read(source: Source) -> Work[Dataset]:
    with hdf5.opened(source.path, source.name) as file:
        groups, matrices = _groups(file), []
        facts: dict[str, list[str]] = {}
        barcodes = yield from hdf5.texts(groups[0]["barcodes"])
        for group in groups:
            genes, cells = map(int, group["shape"][:2])
            check_shape(source.name, cells, genes, len(group["data"]))
            if group is not groups[0] and (yield from hdf5.texts(group["barcodes"])) != barcodes:
                raise InputError(
                    f"{source.name} holds different cells for each genome. Open the raw matrix, "
                    "or the folder of one genome."
                )
            matrices.append(hdf5.compressed(group, cells, genes))
            members = {"name": "gene_names", "gene_ids": "genes"}
            if "features" in group:
                members = {"name": "features/name", "gene_ids": "features/id"}
                members[KIND] = "features/feature_type"
            for fact, member in members.items():
                facts.setdefault(fact, []).extend(drain(hdf5.texts(group[member])).to_pylist())
        matrix = matrices[0] if len(matrices) == 1 else (yield from _joined(source.name, matrices))
        found = Cells(source.name, matrix, barcodes, facts.pop("name"), facts)
        return (yield from assembled(source, found))


def _joined(name: str, genomes: list[Compressed]) -> Work[Compressed]:
    def parts() -> Any:
        shift = 0
        for genome in genomes:
            for first, block in genome.blocks():
                triplets = block.tocoo()
                yield triplets.row + first, triplets.col + shift, triplets.data
            shift += genome.width

    shape = genomes[0].rows, sum(genome.width for genome in genomes)
    return from_triplets(f"Reading {name}", parts, shape)


FORMAT = Reader(_recognises, _read)
