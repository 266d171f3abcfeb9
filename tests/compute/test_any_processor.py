import os
import subprocess
import sys

# Scaled small integers tie often, so the last bit of a distance decides many labels.
PROGRAM = """
import zlib
import numpy as np
from bioclust_gui import cluster

for columns in 5, 12, 23, 70:
    points = np.random.default_rng(columns).integers(0, 3, (900, columns)) * 0.1
    for method in "kmeans", "kmedians", "kmedoids":
        result = cluster(points, method=method, k=6)
        print(method, columns, result.objective.hex(), zlib.crc32(result.labels.tobytes()))
"""


def output(**environment):
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, env=os.environ | environment, text=True).splitlines()


def test_ties_fall_the_same_way_without_the_processors_vector_instructions():
    native = output()
    assert len(native) == 12
    assert output(NUMBA_CPU_NAME="generic") == native
