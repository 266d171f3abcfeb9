import numpy as np

from bioclust_gui.cli import main
from bioclust_gui.core.work import drain
from bioclust_gui.formats.writers.newick import write_newick


def written(tree, names, folder):
    drain(write_newick(np.array(tree, float).reshape(-1, 4), names, folder / "t.nwk"))
    return (folder / "t.nwk").read_text(encoding="utf-8")


def test_names_are_quoted_and_paths_are_as_long_as_heights(tmp_path):
    tree = [[0, 1, 1, 2], [2, 4, 5, 3], [3, 5, np.inf, 4]]
    text = written(tree, ["a_1", "it's (µ)", "B-2", "x\ny"], tmp_path)
    assert text == "('x y',(B-2:2.5,('a_1':0.5,'it''s (µ)':0.5):2));\n"
    assert written([], ["only"], tmp_path) == "only;\n"


def test_a_very_deep_tree(tmp_path):
    rows = 20_000
    tree = [[at + 1, rows + at - 1 if at else 0, at, at + 2] for at in range(rows - 1)]
    text = written(tree, [f"r{at}" for at in range(rows)], tmp_path)
    assert text.count("(") == text.count(")") == rows - 1
    assert text.startswith("(r19999:9999,(r19998:9998.5,")


def test_the_command_line_writes_the_clustered_rows(tmp_path):
    (tmp_path / "in.csv").write_text("id,x\na,0.5\ngap,\nb,1.5\nc,9.5\n")
    command = ["run", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]
    command += ["--tree", str(tmp_path / "t.nwk")]
    assert main([*command, "-k", "2"]) == 2
    assert not (tmp_path / "out.csv").exists()
    assert main([*command, "--threshold", "2"]) == 0
    assert (tmp_path / "t.nwk").read_text() == "(c:4,(a:0.5,b:0.5):3.5);\n"
