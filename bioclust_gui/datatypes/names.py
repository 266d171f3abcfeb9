"""What the names along an axis say that it holds."""

import re

from bioclust_gui.datatypes.preview import MOST_NAMES, Preview, share_matching

# Ensembl, RefSeq, TAIR, yeast ORFs, FlyBase, WormBase, array probes, locus tags, and plain "gene7".
_GENE_ID = re.compile(
    r"^(?:ENS[A-Z]*[GT]\d{6}|[NX][MR]_\d{4}|AT[1-5CM]G\d{5}|Y[A-P][LR]\d{3}[WC]|FBgn\d|WBGene\d"
    r"|\d+(?:_[a-z])?_at$|ILMN_\d|A_\d\d_P\d|LOC_?(?:Os)?\d|(?i:gene|transcript|probe)[ _.-]?\d)"
)
_SYMBOL = re.compile(r"^([A-Z](?:[A-Z]{1,8}|[a-z]{1,6}))(\d[A-Za-z\d]{0,5})?(?:[-.]\w+)?$")
_GENE_HEADING = re.compile(
    r"gene|probe|transcript|^y?orf|^id_ref|ensembl|entrez|symbol|locus", re.I
)
_CELL = re.compile(r"[ACGT]{12,}(?:[-._]\d+)?$|^cell[ _.-]?\d", re.IGNORECASE)
_TAXON = re.compile(
    r"^(?:z?otu|asv|sv|denovo|sp|species|taxon)[ _.-]?\d"
    r"|^[0-9a-f]{32}$|\b[dkpcofgs]__|^[ACGT]{60,}$",
    re.IGNORECASE,
)
_BINOMIAL = re.compile(r"^[A-Z][a-z]{3,}[ ._](?:spp?\b|[a-z]+(?:us|um|is|ii|ae|ns|[aei])$)")
_TAXON_HEADING = re.compile(r"^#?\W*(?:otu|asv|tax[ao]|species|genus|clade)", re.IGNORECASE)


def _are_genes(names: list[str]) -> bool:
    if share_matching(_GENE_ID, names) > 0.5:
        return True
    # Symbols are short, have many different stems, and often but not always go on with a digit.
    symbols = list(filter(None, map(_SYMBOL.match, names[:: len(names) // MOST_NAMES + 1])))
    stems, numbered = {each[1] for each in symbols}, sum(bool(each[2]) for each in symbols)
    most = len(symbols) > 0.55 * min(len(names), MOST_NAMES) and len(symbols) >= 10
    return most and len(stems) > len(symbols) / 2 and numbered > 0.3 * len(symbols)


def genes_in_rows(preview: Preview) -> bool:
    return bool(_GENE_HEADING.search(preview.heading)) or _are_genes(preview.row_names)


def genes_in_columns(preview: Preview) -> bool:
    return _are_genes(preview.column_names) and not _are_genes(preview.row_names)


def are_cells(names: list[str]) -> bool:
    return share_matching(_CELL, names) > 0.5


def _are_taxa(names: list[str]) -> bool:
    return share_matching(_TAXON, names) > 0.5 or share_matching(_BINOMIAL, names) > 0.5


def taxa_in_rows(preview: Preview) -> bool:
    headed = bool(_TAXON_HEADING.search(preview.heading)) or "taxonomy" in map(
        str.lower, preview.other_names
    )
    return (headed or _are_taxa(preview.row_names)) and not taxa_in_columns(preview)


def taxa_in_columns(preview: Preview) -> bool:
    return _are_taxa(preview.column_names)
