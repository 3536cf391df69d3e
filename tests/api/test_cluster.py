import subprocess
import sys

import pandas as pd
from conftest import ROOT
from dask.distributed import Client, LocalCluster
from strings import noise


def count_model_loads():
    """Runs on each worker, and leaves a counter there."""
    from wordclf_fast import classifier

    decode, classifier.loads = classifier.decode, 0

    def counting(data):
        classifier.loads += 1
        return decode(data)

    classifier.decode = counting


def model_loads():
    from wordclf_fast import classifier

    return classifier.loads


def test_two_workers_keep_the_rows_that_one_process_keeps(en, tmp_path):
    texts = [
        f"the quick brown fox {junk} " + f"{junk} " * (row % 3)
        for row, junk in enumerate(noise(800, 1))
    ]
    corpus = pd.DataFrame({"id": range(801), "text": [*texts, None]})
    (tmp_path / "in").mkdir()
    for part, rows in corpus.groupby(corpus.id % 8):
        rows.to_parquet(tmp_path / "in" / f"{part}.parquet", index=False)

    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        client.run(count_model_loads)
        script = [
            sys.executable,
            ROOT / "examples" / "filter_corpus.py",
            tmp_path / "in",
            tmp_path / "out",
        ]
        subprocess.run([*script, "--scheduler", cluster.scheduler_address], check=True, timeout=300)
        assert list(client.run(model_loads).values()) == [1, 1]

    expected = corpus.id[en.scan(corpus.text).known_share >= 0.8].tolist()
    assert 0 < len(expected) < 800
    assert sorted(pd.read_parquet(tmp_path / "out").id) == expected
