"""Parses gin files and flags into an `Experiment`, and refuses a binding that has no effect."""

import io
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gin

from lisa_tf.errors import ConfigError, suggest
from lisa_tf.files import StrPath, read_lines
from lisa_tf.storage.runs import is_config_of_run, started_config
from lisa_tf.storage.shipped_configs import find_config, shipped_configs
from lisa_tf.training.config.bindings import MACRO, Key, keep_bindings, read_bindings, references_in
from lisa_tf.training.config.effect import LINKER_ROOT, Effect
from lisa_tf.training.config.mistakes import (
    FLAG,
    cure_for_unread,
    explaining_constructors,
    explaining_parser,
)
from lisa_tf.training.experiment import Experiment
from lisa_tf.training.linker.experiment import LinkerExperiment

logger = logging.getLogger(__name__)

Flags = Mapping[str, Mapping[str, Any]]

_FINE_TUNING = "runs/fine_tune"
_INIT_FROM = Key("", "Experiment", "init_from")
_RECIPE = Key("", "Experiment", "optimization")


@contextmanager
def configured(
    configs: Sequence[StrPath],
    flags: Flags | None = None,
    gin_params: Sequence[str] = (),
    *,
    if_used: Sequence[str] = (),
    save_dir: StrPath | None = None,
    quiet: bool = False,
) -> Iterator[tuple[Any, str]]:
    """Yields an `Experiment` or a `LinkerExperiment`, and the bindings that take effect, as text.

    Gin holds the bindings only until the context ends, so the model must be made within it.

    Args:
        configs: Gin files or shipped names. Later settings win.
        flags: For the name of each flag, the bindings that it stands for. One without effect is
            refused if its name starts with "--", and otherwise ignored with a notice.
        gin_params: Lines of gin, which win over files and flags.
        if_used: Lines that win over those too, but are ignored where they have no effect.
        save_dir: The folder of the run. If that has started, what it was started with is allowed.
        quiet: Leave out the notices.
    """
    started = _bindings_of_run(save_dir)
    try:
        origins = _parse_all(configs, flags or {}, if_used, gin_params)
        if Effect(gin.config_str()).root == LINKER_ROOT:
            flags = {flag: _for_linker(bindings) for flag, bindings in (flags or {}).items()}
            origins = _parse_all(configs, flags, if_used, gin_params)
        # Files that only change a setting or two build on the recipe for fine-tuning. But a run
        # must resume as it was started, even without one.
        is_fine_tuning = _INIT_FROM in origins and Effect(gin.config_str()).settings.get(_INIT_FROM)
        if is_fine_tuning and _RECIPE not in origins and (not started or _RECIPE in started):
            origins = _parse_all([_FINE_TUNING, *configs], flags or {}, if_used, gin_params)
        config = gin.config_str()
        effect = Effect(config)
        _check_macros_are_set(effect, origins)
        with explaining_constructors():
            for target, key in effect.inherited.items():
                base = f"{key.scope}/lisa_tf.{key.name}.{key.setting}".removeprefix("/")
                gin.bind_parameter(target, gin.query_parameter(base))
            gin.finalize()
            experiment = gin.get_configurable(effect.root.name)()
        for notice in _check_all_are_read(effect, origins, started, flags or {}):
            logger.log(logging.DEBUG if quiet else logging.WARNING, notice)
        yield _explaining_factories(experiment), keep_bindings(config, effect.read)
    finally:
        gin.clear_config()


@dataclass(frozen=True)
class _Origin:
    """Where a binding was made, which decides what happens if nothing reads it.

    Attributes:
        kind: "own" is refused, "optional" gets a notice, and "shipped" is dropped: shipped files
            bind settings for all the experiments that may include them. "flag" is judged with the
            other bindings of that flag.
        overrides: The user's own binding that this one replaced, if any.
    """

    kind: str
    path: str | None = None
    line: int | None = None
    overrides: "_Origin | None" = None


def _for_linker(bindings: Mapping[str, Any]) -> dict[str, Any]:
    """Points the flags that name files at the linker's experiment."""
    shared = ("Experiment.train_files", "Experiment.dev_files")
    return {f"Linker{name}" if name in shared else name: v for name, v in bindings.items()}


def _bindings_of_run(save_dir: StrPath | None) -> dict[Key, Any]:
    """Returns what the run in `save_dir` was started with; nothing if there is no such run."""
    if not (path := save_dir and started_config(save_dir)):
        return {}
    text = _read(Path(path))
    with explaining_parser(text, str(path)):
        return {binding.key: binding.value for binding in read_bindings(text)}


def _read(path: Path) -> str:
    return "".join(f"{line}\n" for _, line in read_lines(path))


def _parse_all(
    configs: Sequence[StrPath], flags: Flags, if_used: Sequence[str], gin_params: Sequence[str]
) -> dict[Key, _Origin]:
    """Replaces gin's configuration, and returns the origin of each binding that it ends up with."""
    gin.clear_config()
    origins: dict[Key, _Origin] = {}
    shipped = {path.resolve() for path in shipped_configs().values()}

    def parse(text: str, name: str, kind: str = "own") -> None:
        stream: Any = io.StringIO(text)
        stream.name = name
        with explaining_parser(text, name):
            gin.parse_config(stream)
        for key, _, path, line in read_bindings(text, name):
            if Path(path).resolve() in shipped:
                old = origins.get(key)
                own = old and (old if old.kind == "own" else old.overrides)
                origins[key] = _Origin("shipped", path, line, own)
            elif is_config_of_run(Path(path)):  # The user did not write it.
                origins[key] = _Origin("optional", path, line)
            else:
                origins[key] = _Origin(kind, path, None if path == FLAG else line)

    for path in map(find_config, configs):
        parse(_read(path), str(path))
    for flag, bindings in flags.items():
        for name, value in bindings.items():
            gin.bind_parameter(name, value)
            origins[Key("", *name.split("."))] = _Origin("flag", flag)
    for line in gin_params:
        parse(line, FLAG)
    for line in if_used:
        parse(line, FLAG, "optional")
    return origins


def _check_macros_are_set(effect: Effect, origins: Mapping[Key, _Origin]) -> None:
    defined = [key.scope for key in effect.bound if key.name == MACRO]
    for key, value in effect.bound.items():
        for macro in (r.scope for r in references_in(value) if r.name == MACRO):
            if macro not in defined and not _is_constant(macro):
                origin = origins.get(key, _Origin("own"))
                cure = f"{suggest(macro, defined)}Add a line {macro} = VALUE."
                raise ConfigError(f"the macro {macro} is never set", cure, origin.path, origin.line)


def _is_constant(name: str) -> bool:
    with suppress(ValueError):
        gin.query_parameter(name)
        return True
    return False


def _check_all_are_read(
    effect: Effect, origins: Mapping[Key, _Origin], started: Mapping[Key, Any], flags: Flags
) -> list[str]:
    """Refuses what the user binds in vain, and returns notices of what is ignored instead."""
    unread = [key for key in effect.bound if key not in effect.read]
    # Refusing what a run was started with would leave no way to resume it by the same command.
    new = [key for key in unread if key not in started or started[key] != effect.bound[key]]
    origin_of = {key: origins.get(key, _Origin("own")) for key in effect.bound}
    # A macro comes last, since the binding that uses it shows the cause better.
    refused = [key for key in new if origin_of[key].kind == "own" or key in effect.dropped]
    if refused := sorted(refused, key=lambda key: key.name == MACRO):
        origin, cure = origin_of[refused[0]], cure_for_unread(refused[0], effect)
        cause = f"nothing in this experiment reads {', nor '.join(map(str, refused))}"
        raise ConfigError(cause, cure, origin.path, origin.line)

    ignored = [str(key) for key in unread if origin_of[key].kind in ("own", "optional")]
    for flag, bindings in flags.items():
        keys = [Key("", *name.split(".")) for name in bindings]
        if effect.read.isdisjoint(keys):
            if flag.startswith("--") and keys[0] in new:
                cure = cure_for_unread(keys[0], effect)
                raise ConfigError(f"nothing in this experiment reads {flag}", cure)
            ignored.append(flag)
    them = "them" if len(ignored) > 1 else "it"
    notices = [f"Ignoring {', '.join(ignored)}: nothing in this experiment reads {them}."]
    return notices[: len(ignored)] + [
        f"{own.path}:{own.line}: {key} is overridden by {Path(origin.path or '').name}, which "
        "comes later. To keep your value, put it last."
        for key, origin in origins.items()
        if (own := origin.overrides)
    ]


def _explaining_factories(experiment: Experiment | LinkerExperiment) -> Any:
    """Gin calls these only when the model is made, so a bad setting in them shows only then."""
    explained = explaining_constructors()
    if isinstance(experiment, LinkerExperiment):
        return replace(experiment, model=explained(experiment.model))
    return replace(
        experiment,
        model=experiment.model and explained(experiment.model),
        inputs=[explained(make) for make in experiment.inputs],
        syntax=[explained(make) for make in experiment.syntax_makers],
        heads=[explained(make) for make in experiment.heads],
    )
