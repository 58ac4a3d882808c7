"""The original LISA's `--hparams`, as gin bindings."""

import ast
from typing import Any

from lisa_tf.errors import ConfigError, suggest

_BINDINGS = {
    "learning_rate": ["Optimization.learning_rate"],
    "decay_rate": ["InverseSqrt.decay_rate"],
    "decay_steps": ["InverseSqrt.decay_steps"],
    "warmup_steps": ["InverseSqrt.warmup_steps", "Triangle.warmup_steps"],
    "beta1": ["Adam.beta1"],
    "beta2": ["Adam.beta2"],
    "epsilon": ["Adam.epsilon", "Adadelta.epsilon"],
    "use_nesterov": ["Adam.nesterov"],
    "batch_size": ["Batching.sentences"],
    "num_train_epochs": ["Optimization.epochs"],
    "eval_every_steps": ["Selection.every_steps"],
    "gradient_clip_norm": ["Optimization.clip_norm"],
    "label_smoothing": ["Decoding.label_smoothing"],
    "moving_average_decay": ["Optimization.average_decay"],
    "random_seed": ["Experiment.seed"],
    "input_dropout": ["Dropouts.input", "BiLstm.input_dropout", "Parser.input_dropout"],
    "bilinear_dropout": ["Dropouts.bilinear", "Parser.bilinear_dropout"],
    "mlp_dropout": ["Dropouts.mlp", "Parser.mlp_dropout"],
    "attn_dropout": ["Dropouts.attention"],
    "ff_dropout": ["Dropouts.hidden"],
    "prepost_dropout": ["Dropouts.residual"],
    "shuffle_buffer_multiplier": [],
    "eval_throttle_secs": [],
    "average_norms": [],
}


def translate_hparams(hparams: str) -> dict[str, dict[str, Any]]:
    """Returns, for each name in `name=value,...`, the bindings that it stands for."""
    translated = {}
    for setting in filter(str.strip, hparams.split(",")):
        name, _, text = (part.strip() for part in setting.partition("="))
        if name not in _BINDINGS:
            cure = f"{suggest(name, _BINDINGS)}The names are {', '.join(_BINDINGS)}."
            raise ConfigError(f"--hparams has the unknown name {name!r}", cure)
        value = _parse_value(name, text)
        if name.endswith("_dropout"):
            if not 0 < value <= 1:
                cure = "As in the original, it is the share that is kept: above 0, up to 1."
                raise ConfigError(f"--hparams sets {name} to {value}", cure)
            value = round(1 - value, 10)
        translated[name] = dict.fromkeys(_BINDINGS[name], value)
        if name == "batch_size":
            translated[name] |= {"Batching.tokens": None, "Batching.frames": None}
            translated[name] |= {"Batching.min_batches": 1, "Batching.accumulate": 1}
    return translated


def _parse_value(name: str, text: str) -> Any:
    try:
        value = ast.literal_eval(text.capitalize())
    except (SyntaxError, ValueError):
        value = None
    if not isinstance(value, int | float):
        cure = f"Write {name}=VALUE, with a number, true or false."
        raise ConfigError(f"--hparams sets {name} to {text!r}", cure)
    return value
