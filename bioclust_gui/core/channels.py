"""The names of a cytometer's channels that hold no marker.

Both go by whole words, since markers begin alike: Sortilin, Cell Nucleus, FSCN1, Side Pop.
"""

_NUMBER = r"(?:n[or]?|num(?:ber)?|#)"
_REST = r"(?![a-z\d]).*"
BOOKKEEPING = (
    rf"(?:hdr-\w+|t(?:ime|lsw|msw)|file[ _]?(?:name|{_NUMBER})|sample[ _]?id)\b.*"
    rf"|(?:event|cell)[ _-]?(?:length|count|{_NUMBER})"
    rf"|sort(?:ed|ing|er|class(?:ifier)?|decision|index|mask|result\w*)?{_REST}"
    r"|event|center|offset|width|residual|beaddist|bc_\w+|.*\btime"
)
SCATTER = (
    r"(?:[a-z]?[fs]sc\d*(?:[ahw]|lin|log|par|perp)?|[fs]s|(?:forward|side)[ _-]?sc(?:at(?:ter)?)?"
    rf"|light ?loss){_REST}|forward|side"
)
