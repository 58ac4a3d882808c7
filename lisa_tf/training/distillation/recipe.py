"""From a teacher and text to an experiment that has the teacher's labels among its sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from lisa_tf.corpus import Sentence
from lisa_tf.corpus.formats.reading import list_files
from lisa_tf.errors import CorpusError, ModelError
from lisa_tf.files import StrPath, checksum
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.loading import Models, fingerprint_of, load_labeler
from lisa_tf.labeler.plain import read_plain
from lisa_tf.labeler.requests import find_problem
from lisa_tf.training import Experiment, Source
from lisa_tf.training.distillation.choice import rank
from lisa_tf.training.distillation.silver import SilverFolder


@dataclass(frozen=True)
class Distillation:
    """What a student learns from, besides its own files and sources.

    Attributes:
        text: Files, patterns or folders. A file's name, up to its first dot, is its genre.
        text_format: "text" for prose, "lines" for a sentence a line, or "tokens" if spaces
            separate its words.
        words: How many to choose; by default all.
        weight, end: As for a `Source`.
    """

    teacher: Models
    text: Sequence[StrPath]
    text_format: str = "text"
    words: int | None = None
    weight: float = 1.0
    end: float = 0.8

    def prepare(self, student: Experiment, silver_dir: StrPath) -> Experiment:
        """Has the teacher label what `silver_dir` still lacks, and returns the run to train."""
        silver = SilverFolder(silver_dir)
        source = Source((), partial(silver.read, self.words), self.weight, 0.0, self.end)
        student = replace(student, sources=[*student.sources, source])
        files = self._files()
        origin = {
            "teacher": fingerprint_of(self.teacher),
            "text": [[file.name, checksum(file)] for file in files],
            "--text_format": self.text_format,
        }
        teacher = cache(self._open_teacher)

        def ranking() -> Iterator[Sentence]:
            predicates = student.lexicon().candidates if student.lexicon else None
            return rank(self._read(files, teacher()), student.stream_training_files(), predicates)

        with silver.claim(origin):
            silver.rank(ranking)
            silver.label(teacher, self.words)
        return student

    def _files(self) -> list[Path]:
        files = sorted({Path(file) for path in self.text for file in list_files(path)})
        if pipes := [file for file in files if not file.is_file()]:
            cure = "Save the text first: a run that resumes reads it again."
            raise CorpusError("this is not a file", cure, pipes[0])
        return files

    def _open_teacher(self) -> Labeler:
        teacher = load_labeler(self.teacher)
        if teacher.abilities.needs_predicates or teacher.abilities.needs_parse:
            cure = "Use one that labels raw text, or export this one with --parser."
            raise ModelError("the teacher must be given predicates or a parse", cure)
        return teacher

    def _read(self, files: Sequence[Path], teacher: Labeler) -> Iterator[Sentence]:
        for file in files:
            for sentence in read_plain(file, self.text_format, teacher):
                if not find_problem(sentence):
                    yield replace(sentence, document=file.name.partition(".")[0])
