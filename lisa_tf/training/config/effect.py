"""Works out which bindings an experiment reads, before any of it is built.

Gin gives a binding only to what is made through a reference. So the bindings in effect are those
that can be reached from `Experiment` by following references, less those of `conditions.py`.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from lisa_tf.training.config.bindings import MACRO, Key, Reference, read_bindings, references_in
from lisa_tf.training.config.conditions import why_unread
from lisa_tf.training.config.registry import DEFAULTS, PARAMETERS, accepts, library_bases

ROOT = Reference("", "Experiment", True)
LINKER_ROOT = Reference("", "LinkerExperiment", True)
"""Takes the place of `ROOT` in a configuration that says which linker to make."""


class Effect:
    """What a resolved configuration, as `gin.config_str` writes it, comes to.

    Attributes:
        bound: Every binding in the text.
        root: The object that all others are reached from.
        read: The keys of those that take effect.
        settings: The value of each setting in effect, with the library's defaults filled in and
            macros replaced. Two configurations with equal settings describe the same run.
        cures: For a binding that is reached but not read, what would make it count.
        inherited: For a setting of a user's subclass, the base class's binding that it gets.
        dropped: For a base class's binding that a subclass has no argument for, that subclass.
    """

    def __init__(self, config: str) -> None:
        self.bound = {binding.key: binding.value for binding in read_bindings(config)}
        self.read: set[Key] = set()
        self.settings: dict[Key, Any] = {}
        self.cures: dict[Key, str] = {}
        self.inherited: dict[tuple[str, str, str], Key] = {}
        self.dropped: dict[Key, str] = {}
        # A condition may depend on any setting, so all values are gathered first.
        self._values: dict[Key, Any] = {}
        self.root = LINKER_ROOT if Key("", LINKER_ROOT.name, "model") in self.bound else ROOT
        self._gather(self.root, "")
        self._follow(self.root, "", None, ())

    def _gather(self, reference: Reference, scope: str) -> None:
        for setting, key in self._bindings_of(reference, scope).items():
            if Key(scope, reference.name, setting) not in self._values:
                self._values[Key(scope, reference.name, setting)] = self._expand(self.bound[key])
                for inner, inner_scope in self._calls_in(key, scope):
                    self._gather(inner, inner_scope)

    def _follow(
        self, reference: Reference, scope: str, cure: str | None, callers: tuple[Any, ...]
    ) -> None:
        """Visits one object. `cure` is set if the reference to it is itself not read."""
        if (reference, scope) in callers:
            return
        name, keys = reference.name, self._bindings_of(reference, scope)
        for setting in {**DEFAULTS.get(name, {}), **keys}:
            own_cure = cure or why_unread(f"{name}.{setting}", lambda s: self._get(s, scope, name))
            if not own_cure and name != MACRO:
                value = self._get(f"{name}.{setting}", scope, name)
                self.settings[Key(scope, name, setting)] = value
            if (key := keys.get(setting)) is None:
                continue
            if own_cure:
                self.cures[key] = own_cure
            else:
                self.read.add(key)
                if key.name != name:
                    self.inherited[scope, reference.selector, setting] = key
            for inner, inner_scope in self._calls_in(key, scope):
                self._follow(inner, inner_scope, own_cure, (*callers, (reference, scope)))
        for key in () if cure else self._candidates(reference, scope):
            if key.setting not in keys:
                self.dropped[key] = name
            elif key != keys[key.setting]:
                self.cures[key] = f"{keys[key.setting]} takes its place."

    def _candidates(self, reference: Reference, scope: str) -> list[Key]:
        """Returns the bindings that apply to an object, each after those that it overrides."""
        scopes = ["", *accumulate(scope.split("/") if scope else (), lambda a, b: f"{a}/{b}")]
        owners = [(s, n) for n in (*library_bases(reference), reference.name) for s in scopes]
        return [key for owner in owners for key in self.bound if (key.scope, key.name) == owner]

    def _bindings_of(self, reference: Reference, scope: str) -> dict[str, Key]:
        return {
            key.setting: key
            for key in self._candidates(reference, scope)
            if key.name == reference.name or accepts(reference, key.setting)
        }

    def _calls_in(self, key: Key, scope: str) -> Iterator[tuple[Reference, str]]:
        """Yields the references in a binding's value, each with a scope that it is called in."""
        for reference in references_in(self.bound[key]):
            if reference.scope or reference.is_called:
                yield reference, reference.scope or scope
                continue
            # The library calls a function later, outside every scope. Other code may do so at once.
            yield reference, ""
            if scope and key.name not in (*PARAMETERS, MACRO):
                yield reference, scope

    def _get(self, setting: str, scope: str, asker: str) -> Any:
        """Returns the value of "Name.setting": the asker's own, or else that in any scope."""
        name, _, setting = setting.partition(".")
        for key, value in self._values.items():
            if (key.name, key.setting) == (name, setting) and (name != asker or key.scope == scope):
                return value
        return DEFAULTS.get(name, {}).get(setting)

    def _expand(self, value: Any, seen: tuple[Key, ...] = ()) -> Any:
        """Replaces the macros in a value."""
        if isinstance(value, Reference) and value.name == MACRO:
            key = Key(value.scope, MACRO, "value")
            is_set = key in self.bound and key not in seen
            return self._expand(self.bound[key], (*seen, key)) if is_set else value
        if isinstance(value, list | tuple):
            return [self._expand(item, seen) for item in value]
        if isinstance(value, dict):
            return {name: self._expand(item, seen) for name, item in value.items()}
        return value


def settings_of(config: str) -> dict[str, Any]:
    """Returns `Effect.settings`, by names such as "Sizes.layers"."""
    return {str(key): value for key, value in sorted(Effect(config).settings.items())}
