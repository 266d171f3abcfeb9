"""Run every check, installing what they need. Arguments are passed to pytest."""

import subprocess
import sys

from environment import ROOT, prepared

if __name__ == "__main__":
    tools = prepared("test").parent
    checks = (
        ("ruff", "check"),
        ("ruff", "format", "--check"),
        ("mypy",),
        ("lint-imports",),
        # Each process takes its own part of the tests, and so compiles its own part of the kernels.
        ("pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:]),
    )
    failed = [
        " ".join([tool, *words])
        for tool, *words in checks
        if subprocess.run([tools / tool, *words], cwd=ROOT).returncode
    ]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
