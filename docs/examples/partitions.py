"""Labels a corpus with Dask: `python partitions.py "texts/*.txt" "labels/*.jsonl"`.

With a `dask.distributed.Client`, the same lines run on a cluster. A labeler is pickled as its
model's name, and each worker opens that once.
"""

import json
import sys

import dask.bag

import lisa_tf


def main(texts: str, results: str) -> None:
    """Reads files with a sentence on each line, and writes a file of results for each."""
    labeler = lisa_tf.load("bundled-fast", threads=1)  # Dask runs a task on every core.
    lines = dask.bag.read_text(texts).map(str.strip)
    lines.map_partitions(labeler.label).map(json.dumps).to_textfiles(results)


if __name__ == "__main__":
    main(*sys.argv[1:])
