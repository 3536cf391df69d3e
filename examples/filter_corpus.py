"""Keep the documents of a partitioned Parquet corpus that are mostly known words.

python examples/filter_corpus.py CORPUS OUTPUT --scheduler tcp://HOST:8786
"""

from __future__ import annotations

import argparse
import uuid
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, WorkerPlugin, get_worker

import wordclf_fast as wf


class ModelHolder(WorkerPlugin):
    """Dask sends a plugin to each worker once, even to one that joins later."""

    def __init__(self, clf: wf.Classifier) -> None:
        self.clf = clf


def keep_known(frame: pd.DataFrame, holder: str, column: str, share: float) -> pd.DataFrame:
    clf = get_worker().plugins[holder].clf
    return frame[clf.scan(frame[column]).known_share >= share]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("output")
    parser.add_argument("--scheduler", required=True, help="the address of a Dask scheduler")
    parser.add_argument("--column", default="text")
    parser.add_argument("--min-known", type=float, default=0.8)
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    if Path(options.output).is_dir() and any(Path(options.output).iterdir()):
        parser.error(f"{options.output} is not empty")

    with Client(options.scheduler) as client:
        corpus = dd.read_parquet(options.corpus)
        holder = f"wordclf-{uuid.uuid4()}"
        client.register_plugin(ModelHolder(wf.load(options.model)), name=holder)
        try:
            settings = holder, options.column, options.min_known
            corpus.map_partitions(keep_known, *settings, meta=corpus).to_parquet(options.output)
        finally:
            client.unregister_worker_plugin(holder)


if __name__ == "__main__":
    main()
