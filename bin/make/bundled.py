"""Makes both bundled models, with their linkers, and leaves them in RUNS/models/.

    python bin/make/bundled.py runs text/*.xz

It fetches the corpora that `lisa data` has not built yet, and trains a first model on gold data, a
teacher, and two students of that teacher. Each TEXT is named GENRE.SOURCE.txt.xz, and has a
sentence on each line with spaces between its words. The same command resumes.

To ship the models, copy their folders over those in lisa_tf/bundled/, without their README.md.
"""

import shlex
import subprocess
import sys
from pathlib import Path

import click

from lisa_tf.corpus.datasets import coreference
from lisa_tf.corpus.datasets.places import cache_folder, folder_of, split_if_built
from lisa_tf.storage.finding import BUNDLED_FOLDERS

HERE = Path(__file__).parent
RECIPES = HERE / "recipes"
SILVER = ["--text_format", "tokens", "--probabilities", "--headlines", 0.2, "--until", 0.9]


def run(*arguments: object) -> None:
    """Runs Python in a process of its own, so that each stage frees its memory."""
    command = [sys.executable, *map(str, arguments)]
    click.echo(shlex.join(command), err=True)
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def lisa(*arguments: object) -> None:
    run("-m", "lisa_tf", *arguments)


def make(packed: Path, save_dir: Path, command: list[object], beside: Path | None = None) -> Path:
    """Runs or resumes a command that trains, and packs its model, unless that is done."""
    if not packed.exists():
        lisa(*command, "--save_dir", save_dir)
        lisa("pack", save_dir, packed, *(["--beside", beside] if beside else []))
    return packed


def build_corpora(runs: Path) -> Path:
    """Returns the file of GUM's trees."""
    if not split_if_built("ewt", "train"):
        lisa("data", "ewt", runs / "data/ewt")
    if not (cache_folder() / "frames").exists():
        lisa("data", "frames")
    folder = folder_of(coreference.NAME)
    if not (folder and (folder / coreference.GUM_TREES).exists()):
        lisa("data", "coreference", folder := runs / "data/coreference")
    return folder / coreference.GUM_TREES


@click.command(help=__doc__)
@click.argument("runs", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("text", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--words", default=3_000_000, show_default=True, help="How many the teacher labels.")
@click.option("--improve", is_flag=True, help="Start from today's models, not from a first one.")
@click.option("--gin_param", metavar="BINDING", multiple=True, help="For all but the linkers.")
def main(
    runs: Path, text: tuple[str, ...], words: int, improve: bool, gin_param: tuple[str, ...]
) -> None:
    extra = [f"--gin_param={line}" for line in gin_param]
    gum = f"--gin_param=gum/Source.files = [{str(build_corpora(runs))!r}]"
    first = runs / "first-packed"
    if not improve:
        make(first, runs / "first", ["train", "ewt-bundled", *extra])
    elif not first.exists():
        lisa("pack", "bundled", first)
    start = "bundled" if improve else first
    # Its encoder is new, but it takes over the layers of the role scorer that fit.
    command = ["train", RECIPES / "teacher.gin", "--warm_start", start, gum, *extra]
    large = make(runs / "teacher-packed", runs / "teacher", command)
    teacher = f"{large},{large},{first}"

    def distil(name: str, start: Path | str, *recipes: Path, beside: Path | None = None) -> Path:
        configs = f"ewt-{name}", RECIPES / "student.gin", *recipes
        command = ["distil", teacher, *configs, *(f"--text={file}" for file in text), *SILVER]
        command += ["--words", words, "--silver_dir", runs / "silver", "--warm_start", start]
        packed = runs / "models" / BUNDLED_FOLDERS[name].name
        return make(packed, runs / name, [*command, gum, *extra], beside)

    bundled = distil("bundled", start, RECIPES / "bundled.gin")
    distil("bundled-fast", "bundled-fast" if improve else bundled, beside=bundled)
    run(HERE / "linkers.py", runs / "linkers", "--models", runs / "models")


if __name__ == "__main__":
    main()
