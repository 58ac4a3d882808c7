"""The rows of the two papers' tables: at CPU size on EWT, and at full size on CoNLL-2005."""

from dataclasses import dataclass, replace

ENCODERS = {"Tree-GRU": "tree-gru", "SDP": "sdp", "TPF": "tpf", "PE": "pe"}
FIRST, SECOND, BOUNDS, PARSERS = (
    "Strubell and McCallum, tables 1 to 3: predicted predicates",
    "Xia et al., table 2: given predicates, jackknifed trees",
    "Xia et al., table 4: given predicates, gold trees",
    "The biaffine parser",
)
SEEDS = (0, 1, 2)
# Like both papers, every row has one learning rate and no weight decay.
PLAIN_ADAM = tuple(
    f"--gin_param=Optimization.{line}"
    for line in ("weight_decay = 0", "embedding_factor = 1", "epochs = 20")
)


@dataclass(frozen=True)
class Run:
    """A command that trains, and the jackknifing run, if any, that gives it its trees."""

    name: str
    arguments: tuple[str, ...]
    is_contextual: bool = False
    command: str = "train"
    trees: "Run | None" = None


@dataclass(frozen=True)
class Row:
    """A system: a model or an ensemble, with a parser in front or with gold trees.

    With a `seed` above 0 it repeats another row, and counts only towards their mean and spread.
    """

    table: str
    system: str
    members: tuple[Run, ...]
    parser: Run | None = None
    gold_trees: bool = False
    seed: int = 0

    @property
    def name(self) -> str:
        """Such as "lisa+gold-glove" or "tpf-glove-seed-1"."""
        system = self.system.lower().replace(" + ", "+").replace(" ", "-")
        inputs = "contextual" if self.members[0].is_contextual else "glove"
        return f"{system}-{inputs}" + (f"-seed-{self.seed}" if self.seed else "")

    def repeated(self, seed: int) -> "Row":
        """Returns this row of one model with another seed, but the same trees and parser."""
        [run] = self.members
        arguments = (*run.arguments, f"--gin_param=Experiment.seed = {seed}")
        again = replace(run, name=f"{run.name}-seed-{seed}", arguments=arguments)
        return replace(self, members=(again,), seed=seed)


def ewt() -> list[Row]:
    """Contextual inputs are a frozen all-MiniLM-L6-v2: in place of GloVe, or beside it."""

    def run(model: str, is_contextual: bool = False) -> Run:
        arguments = (f"ewt-{model}-small", *(PLAIN_ADAM if model in ("sa", "lisa") else ()))
        if not is_contextual:
            return Run(model, arguments)
        words = "" if model in ("sa", "lisa") else "@words, "
        inputs = f"--gin_param=Experiment.inputs = [{words}@transformer, @spelling]"
        return Run(f"{model}-contextual", (*arguments, "inputs/transformer", inputs), True)

    parser = run("parser")
    second = _second_paper({m: run(m) for m in ("bilstm", *ENCODERS.values())}, parser)
    singles = [row for row in second if row.system in ("Baseline", *ENCODERS)]
    return [
        Row(PARSERS, "Parser", (parser,)),
        *_first_paper(run("sa"), run("lisa"), parser),
        *_first_paper(run("sa", True), run("lisa", True), parser),
        *(row for row in second if row.system != "5 x Baseline"),
        *_second_paper({m: run(m, True) for m in ("bilstm", "tpf")}, parser)[:2],
        *(row.repeated(seed) for seed in SEEDS[1:] for row in singles),
    ]


def conll05() -> list[Row]:
    """Contextual inputs are ELMo. The first paper's +D&M is always the ELMo parser."""

    def run(model: str, suffix: str = "") -> Run:
        return Run(model + suffix, (f"conll05-{model}{suffix}",), suffix == "-elmo")

    parser, elmo_parser = run("parser"), run("parser", "-elmo")
    rows = [Row(PARSERS, "Parser", (one,)) for one in (parser, elmo_parser)]
    for suffix in ("-glove", "-elmo"):
        rows += _first_paper(run("sa", suffix), run("lisa", suffix), elmo_parser)
    for suffix in ("", "-elmo"):
        rows += _second_paper({m: run(m, suffix) for m in ("bilstm", *ENCODERS.values())}, parser)
    return rows


def _first_paper(sa: Run, lisa: Run, parser: Run) -> list[Row]:
    return [
        Row(FIRST, "SA", (sa,)),
        Row(FIRST, "LISA", (lisa,)),
        Row(FIRST, "LISA + parser", (lisa,), parser),
        Row(FIRST, "LISA + gold", (lisa,), gold_trees=True),
    ]


def _second_paper(runs: dict[str, Run], parser: Run) -> list[Row]:
    """Orders the rows so that each ensemble is scored right after its members are trained."""
    folds = replace(parser, name="jackknife", command="jackknife")
    aware = {name: replace(runs[key], trees=folds) for name, key in ENCODERS.items() if key in runs}

    def five(run: Run) -> tuple[Run]:
        return (replace(run, name=f"five-{run.name}", command="ensemble"),)

    gold = replace(runs["tpf"], name=f"gold-{runs['tpf'].name}")
    return [
        Row(SECOND, "Baseline", (runs["bilstm"],)),
        *(Row(SECOND, name, (run,), parser) for name, run in aware.items()),
        Row(SECOND, "All four", tuple(aware.values()), parser),
        Row(BOUNDS, "TPF + gold", (gold,), gold_trees=True),
        Row(SECOND, "5 x TPF", five(aware["TPF"]), parser),
        Row(SECOND, "5 x Baseline", five(runs["bilstm"])),
    ]
