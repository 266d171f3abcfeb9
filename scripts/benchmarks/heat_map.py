"""Zooming and panning the heat map, and cutting the tree, in the real window."""

import tempfile
from pathlib import Path

from benchmarks.report import Report
from benchmarks.window import session, table

FRAME, FREEZE = 33, 100  # milliseconds


def run(report: Report) -> None:
    report.heading("The heat map and the tree")
    with tempfile.TemporaryDirectory() as folder:
        found = session("heat_map", table(Path(folder), 50_000, 200))
        case = "Heat map, 50,000 x 200"
        report.at_most(f"{case}: zoom", 1000 * found["zoom"], FRAME, "ms")
        report.at_most(f"{case}: pan", 1000 * found["pan"], FRAME, "ms")
        report.at_most(f"{case}: order and appear", found["view"], 5, "s")
        report.at_most(
            f"{case}: longest freeze meanwhile", 1000 * found["freeze view"], FREEZE, "ms"
        )
        for case, scenario, rows, columns in (
            ("Ward's tree, 50,000 x 3", "ward_tree", 50_000, 3),
            ("Single-linkage tree, 1M x 2", "cut_tree", 10**6, 2),
        ):
            found = session(scenario, table(Path(folder), rows, columns))
            report.at_most(f"{case}: move the cut", 1000 * found["cut"], FRAME, "ms")
            report.at_most(f"{case}: zoom", 1000 * found["zoom"], FRAME, "ms")
            report.at_most(f"{case}: appear", found["view"], 5, "s")
