"""halves.py DCBN FILE...: prints how well the graphs of the two halves of each CSV file agree."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd


def pairs(program: str, table: pd.DataFrame) -> set[frozenset[str]]:
    """Return the pairs of columns that the default graph joins, in either direction and at any lag."""
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "d.csv"), Path(folder, "m.json")
        table.to_csv(data, index=False)
        subprocess.run([program, "fit", data, "-o", model], check=True, capture_output=True)
        graph = subprocess.run([program, "graph", model], check=True, capture_output=True).stdout
    edges = pd.read_csv(io.BytesIO(graph))
    return {frozenset(ends) for ends in zip(edges["from"], edges["to"], strict=True) if ends[0] != ends[1]}


def main() -> None:
    """Print a row for each file."""
    for path in map(Path, sys.argv[2:]):
        table = pd.read_csv(path)
        first, second = (pairs(sys.argv[1], half) for half in (table[: len(table) // 2], table[len(table) // 2 :]))
        dice = 2 * len(first & second) / max(len(first) + len(second), 1)
        print(f"| {path.stem} | {len(first)} and {len(second)} | {dice:.2f} |")


if __name__ == "__main__":
    main()
