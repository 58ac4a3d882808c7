"""Runs the two papers' experiments. docs/analysis.md has the commands."""

import fnmatch
import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import click
import grids
import numpy as np
from grid_plots import BREAKDOWNS, write_plots
from grid_tables import format_tables
from grids import Row, Run

from lisa_tf import LisaError
from lisa_tf.corpus import read_sentences
from lisa_tf.files import atomic_text_file, read_json, write_atomically
from lisa_tf.scoring.analysis.breakdown import Breakdown
from lisa_tf.scoring.analysis.significance import bootstrap
from lisa_tf.scoring.scores import Scores, pair_up

SPLITS = {
    "ewt": {"dev": ["dev"], "test": ["test"]},
    "conll05": {"dev": ["dev"], "WSJ": ["wsj"], "Brown": ["brown"], "both": ["wsj", "brown"]},
}
MEASURES = {"ewt": "srl_strict", "conll05": "srl"}


def lisa(arguments: Sequence[str]) -> str:
    """Runs a command in a process of its own, and returns what it prints."""
    command = [sys.executable, "-m", "lisa_tf", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


@dataclass
class Grid:
    """Where the data and the runs are, and the lines of gin that every run gets."""

    corpus: str
    data: Path
    save_dir: Path
    gin_params: Sequence[str]

    def runs_of(self, row: Row) -> list[Run]:
        """Returns what a row needs, in order."""
        needed = [row.parser, *(member.trees for member in row.members), *row.members]
        return list(dict.fromkeys(filter(None, needed)))

    def training(self, run: Run) -> list[str]:
        """Returns the command that trains or resumes a run."""
        train, dev = self.data / "train.bio", self.data / "dev.bio"
        if run.trees:
            train = self.save_dir / run.trees.name / "jackknifed.bio"
            dev = train.with_name("jackknifed-dev.bio")
        return [
            *(run.command, *run.arguments, f"--save_dir={self.save_dir / run.name}"),
            *(f"--train_files={train}", f"--dev_files={dev}"),
            *([f"--cache_dir={self.save_dir / 'cache'}"] if run.is_contextual else []),
            *(f"--gin_param_if_used={line}" for line in self.gin_params),
        ]

    def is_finished(self, run: Run) -> bool:
        """Whether a run has written its last file."""
        last = "jackknifed.bio" if run.command == "jackknife" else "export/1"
        return (self.save_dir / run.name / last).exists()

    def predictions(self, row: Row, file: str) -> Path:
        """Labels one file, unless that is done, and returns the result's path."""
        path = self.save_dir / "predictions" / file / f"{row.name}.bio"
        if not path.exists():
            models = ",".join(str(self.save_dir / member.name) for member in row.members)
            command = ["predict", f"--model={models}", f"--input={self.data / file}.bio"]
            command += [f"--parser={self.save_dir / row.parser.name}"] if row.parser else []
            command += ["--parse=given"] * row.gold_trees
            command += ["--predicates=gold"] * (row.table in (grids.SECOND, grids.BOUNDS))
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_text_file(path) as output:
                output.write(lisa([*command, "--format=bio"]))
        return path

    def score(self, row: Row, files: Sequence[str]) -> dict[str, Any]:
        """Returns a row's scores on files taken together, with the interval of its F1."""
        gold = chain.from_iterable(read_sentences(self.data / f"{file}.bio") for file in files)
        found = chain.from_iterable(read_sentences(self.predictions(row, file)) for file in files)
        scores, totals = Scores(match_names=False), [(0, 0, 0)]
        counts = scores.official if MEASURES[self.corpus] == "srl" else scores.strict
        for pair in pair_up(gold, found):
            scores.add(*pair)
            totals.append(astuple(counts.overall))
        if row.table == grids.PARSERS:
            return scores.syntax.as_dict()
        interval = bootstrap(np.diff(totals, axis=0), 10_000, seed=0)["f1"]
        return {**scores.as_dict(), "interval": interval}

    def break_down(self, row: Row) -> dict[str, Any]:
        """Returns the data of a row's plots, which is kept when its predictions are gone."""
        breakdown = Breakdown()
        files = (self.data / "dev.bio", self.predictions(row, "dev"))
        for pair in pair_up(*map(read_sentences, files)):
            breakdown.add(*pair)
        report = breakdown.as_dict()
        return {name: {k: {"f1": v["f1"]} for k, v in report[name].items()} for name in BREAKDOWNS}


@click.command()
@click.argument("corpus", type=click.Choice(list(SPLITS)))
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--save_dir", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--scores", type=click.Path(path_type=Path), help="By default SAVE_DIR/scores.json.")
@click.option("--word_vectors", default="glove.6B.100d", show_default=True)
@click.option("--only", metavar="ROW,...", default="*", help="Names or patterns, such as 'tpf*'.")
@click.option("--gin_param", multiple=True, help="A line of gin for every run that reads it.")
@click.option("--dry_run", is_flag=True, help="List the rows and the commands that are left.")
def main(
    corpus: str,
    data: Path,
    save_dir: Path,
    scores: Path | None,
    word_vectors: str,
    only: str,
    gin_param: Sequence[str],
    dry_run: bool,
) -> None:
    """Train and score each row that has no scores yet, and write tables and plots to SAVE_DIR.

    DATA holds train.bio and dev.bio, and test.bio (ewt) or wsj.bio and brown.bio (conll05).
    """
    for file in ("train", *chain(*SPLITS[corpus].values())):
        if not (data / f"{file}.bio").exists():
            raise click.UsageError(f"{data} has no {file}.bio.")
    vectors = str(Path(word_vectors).resolve()) if Path(word_vectors).exists() else word_vectors
    grid = Grid(corpus, data, save_dir, [f"words.vectors = {vectors!r}", *gin_param])
    rows, scores = getattr(grids, corpus)(), scores or save_dir / "scores.json"
    names = [row.name for row in rows]
    chosen = [fnmatch.filter(names, pattern) for pattern in only.split(",")]
    if not all(chosen):
        raise click.UsageError(f"--only names no row. They are {', '.join(names)}.")
    results, started = read_json(scores) if scores.exists() else {}, set()
    for row in (row for row in rows if row.name in chain(*chosen)):
        click.echo(f"# {row.name}{': finished' * (row.name in results)}")
        if row.name in results:
            continue
        for run in grid.runs_of(row):
            if run not in started and not grid.is_finished(run):
                started.add(run)
                click.echo(shlex.join(["lisa", *grid.training(run)]))
                if not dry_run:
                    lisa(grid.training(run))
        if not dry_run:
            results[row.name] = {k: grid.score(row, files) for k, files in SPLITS[corpus].items()}
            if row.table != grids.PARSERS:
                results[row.name]["dev"] |= grid.break_down(row)
            scores.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(scores, json.dumps(results, indent=1) + "\n")
            write_atomically(save_dir / "scores.md", format_tables(rows, results, MEASURES[corpus]))
            write_plots(results, save_dir / "plots")


if __name__ == "__main__":
    try:
        main()
    except LisaError as error:
        click.echo(error, err=True)
        sys.exit(2)
