"""One file for each format. The first reader to recognise a file reads it."""

from bioclust_gui.formats.readers import (
    cellprofiler,
    cluster3,
    delimited,
    excel,
    fasta,
    fcs,
    feature_counts,
    gct,
    geo,
    imagej,
    maxquant,
    otu_table,
    phylip,
)
from bioclust_gui.formats.readers.format import Convention, Reader

FORMATS: tuple[Reader | Convention, ...] = (
    excel.FORMAT,
    fcs.FORMAT,
    fasta.FORMAT,
    phylip.FORMAT,
    gct.FORMAT,
    geo.FORMAT,
    delimited.FORMAT,  # takes whatever is left
    cellprofiler.FORMAT,
    cluster3.FORMAT,
    fcs.EXPORTED,
    feature_counts.FORMAT,
    imagej.FORMAT,
    maxquant.FORMAT,
    otu_table.FORMAT,
)
