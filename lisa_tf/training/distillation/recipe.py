"""From a teacher and text to an experiment that has the teacher's labels among its sources."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from lisa_tf.checksums import checksum
from lisa_tf.corpus import Sentence
from lisa_tf.corpus.formats.reading import list_files
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.loading import fingerprint_of
from lisa_tf.labeler.plain import read_plain
from lisa_tf.labeler.requests import find_problem
from lisa_tf.storage.finding import Models
from lisa_tf.training import Experiment, Source
from lisa_tf.training.distillation.choice import rank
from lisa_tf.training.distillation.excerpts import Excerpts
from lisa_tf.training.distillation.silver import SilverFolder
from lisa_tf.training.distillation.teacher import open_teacher
from lisa_tf.training.distillation.terse import tersely


@dataclass(frozen=True)
class Distillation:
    """What a student learns from, besides its own files and sources.

    Attributes:
        text: Files, patterns or folders. A file's name, up to its first dot, is its genre.
        text_format: "text" for prose, "lines" for a sentence a line, or "tokens" if spaces
            separate its words.
        words: How many to choose; by default all.
        weight, end: As for a `Source`.
        probabilities: Learn from the teacher's probabilities, and not only its best labels.
        headlines: Of the sentences that suit it, the share to rewrite as a headline or a note.
            Any share above 0 also adds `Excerpts`.
    """

    teacher: Models
    text: Sequence[StrPath]
    text_format: str = "text"
    words: int | None = None
    weight: float = 1.0
    end: float = 0.8
    probabilities: bool = False
    headlines: float = 0.0

    def prepare(self, student: Experiment, silver_dir: StrPath) -> Experiment:
        """Has the teacher label what `silver_dir` still lacks, and returns the run to train."""
        silver = SilverFolder(silver_dir)
        source = Source((), partial(self._read_silver, silver), self.weight, 0.0, self.end)
        student = replace(student, sources=[*student.sources, source])
        files = self._files()
        origin = {
            "teacher": fingerprint_of(self.teacher),
            "text": [[file.name, checksum(file)] for file in files],
            "--text_format": self.text_format,
        }
        teacher = cache(partial(open_teacher, self.teacher))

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

    def _read_silver(self, silver: SilverFolder) -> Iterator[Sentence]:
        chance = random.Random(0)  # A resumed run must read the same sentences.
        excerpts = Excerpts(chance)
        for sentence in silver.read(self.words, self.probabilities):
            is_rewritten = chance.random() < self.headlines
            yield (is_rewritten and tersely(sentence, chance)) or sentence
            if self.headlines:
                yield from excerpts(sentence)

    def _read(self, files: Sequence[Path], teacher: Labeler) -> Iterator[Sentence]:
        for file in files:
            for sentence in read_plain(file, self.text_format, teacher):
                if not find_problem(sentence):
                    yield replace(sentence, document=file.name.partition(".")[0])
