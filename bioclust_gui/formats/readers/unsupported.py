"""Formats that BioClust knows but does not read. They are named, and never taken for CSV."""

import re

from bioclust_gui.core.dataset import Dataset
from bioclust_gui.core.errors import InputError
from bioclust_gui.core.work import Work
from bioclust_gui.formats.readers.format import Reader
from bioclust_gui.formats.source import Source

_EXPORT = "Export its table as CSV from the program that made it."
_UNPACK = "Unpack it first."
_TO_FASTA = "Convert its sequences to FASTA."
_GENOTYPES = "Make a table of genotypes or a distance matrix from it, with PLINK or bcftools."
_COUNT = "Count its reads first, with featureCounts or the like."
_MEASURE = "Measure its objects first, with ImageJ or CellProfiler."
# How a file begins, what it then is, and what to do.
_BINARY = (
    (rb"\x89HDF", "an HDF5 file, such as h5ad, loom or BIOM 2", _EXPORT),
    (rb"BCF\x02", "a BCF file of variants", _GENOTYPES),
    (rb"\x6c\x1b\x01", "a PLINK file of genotypes", _GENOTYPES),
    (rb"BAM\x01|CRAM[\x01-\x04]", "a BAM or CRAM file of aligned reads", _COUNT),
    (rb"RD[XA][23]\n|X\n\0\0\0", "an R data file", "Save its table with write.csv."),
    (rb"\x93NUMPY", "a NumPy file", "Load it in Python, and pass the array to cluster."),
    (rb"MATLAB \d", "a MATLAB file", _EXPORT),
    (rb"ARROW1\0|FEA1", "an Arrow or Feather file", "Save it as Parquet or CSV."),
    (rb"SQLite format 3", "an SQLite database", _EXPORT),
    (rb"\$FL[23]@", "an SPSS file", _EXPORT),
    (rb"<stata_dta>", "a Stata file", _EXPORT),
    (rb"PCFFGRA", "a GraphPad Prism file", _EXPORT),
    (rb"%PDF-", "a PDF document", "Copy its table into a spreadsheet."),
    (rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a", "an image", _MEASURE),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "an archive", _UNPACK),
)
_TEXT = (
    (rb"##fileformat=VCF|#CHROM\tPOS\tID\tREF\tALT", "a VCF file of variants", _GENOTYPES),
    (rb"%%MatrixMarket", "a Matrix Market file", "Save the matrix with its names as CSV."),
    (rb"##gff-version", "a GFF file of annotations", "Choose a table of measurements."),
    (rb"@(?:HD\tVN|SQ\tSN):", "a SAM file of aligned reads", _COUNT),
    (rb"@[^\n]*\n[A-Za-z.]+\r?\n\+", "a FASTQ file of reads", _TO_FASTA),
    (rb"LOCUS {2,}\S+ +\d+ (?:bp|aa)", "a GenBank file", _TO_FASTA),
    (rb"ID {3}\S+.*\d (?:BP|AA)\.", "an EMBL or UniProt file", _TO_FASTA),
    (rb"#(?i:mega)\s", "a MEGA file", _TO_FASTA),
    (rb"HEADER {4}|ATOM {2}[ \d]{5} |data_\w+\s+#", "a PDB or mmCIF structure", _EXPORT),
    (rb"(?:%.*\s+)*@(?i:relation)\s", "an ARFF file", _EXPORT),
    (rb"\^(?:DATABASE|SERIES|DATASET) = ", "a GEO SOFT file", "Download the series matrix."),
    (rb"\([^\n\t]*,[^\n\t]*\)[^\n\t,]*;\s*(?:\(|\Z)", "a Newick tree", "Open the data behind it."),
    (
        rb'(?s)\{.*(?:biom-format|"matrix_element_type")',
        "a BIOM table",
        "Run biom convert --to-tsv.",
    ),
    (rb'\{\s*"|\[\s*(?:\{\s*"|\[\s*[-\d"\[])', "a JSON file", _EXPORT),
    (rb"(?s)<.*<GraphPadPrismFile", "a GraphPad Prism file", _EXPORT),
    (
        rb"(?is)(?:<\?xml.*)?<(?:!doctype html|html|table)\b",
        "a web page",
        "Paste its table instead.",
    ),
    (rb"<\?xml|<[A-Za-z][\w:.-]*(?: [^<>]*)?>\s*<", "an XML file", _EXPORT),
    (rb"\{\\rtf", "an RTF document", "Save it as plain text."),
)


def _identified(source: Source) -> tuple[str, ...]:
    """What the file is and what to do, or nothing."""
    for pattern, what, advice in _BINARY:
        if re.match(pattern, source.magic):
            return what, advice
    top = source.top[:20_000].lstrip()
    return next((entry[1:] for entry in _TEXT if re.match(entry[0], top)), ())


def _refuse(source: Source) -> Work[Dataset]:
    what, advice = _identified(source)
    raise InputError(f"{source.name} is {what}, which BioClust does not read. {advice}")


FORMAT = Reader(lambda source: bool(_identified(source)), _refuse)
