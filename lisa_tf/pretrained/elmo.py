"""Reads the `options.json` and `weights.hdf5` of an ELMo."""

from pathlib import Path

import h5py

from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath, read_json
from lisa_tf.layers.basic import Linear
from lisa_tf.layers.embedders.elmo import Elmo
from lisa_tf.layers.embedders.elmo_characters import ElmoOptions
from lisa_tf.layers.embedders.hub_elmo import GOOGLE_ELMO, HubElmo
from lisa_tf.pretrained.weights import Weights

_CURE = "Pass a folder with one *options*.json and one *weights*.hdf5, or a TF-Hub module."


def load_elmo(source: StrPath = GOOGLE_ELMO) -> Elmo | HubElmo:
    """Returns the ELMo at a TF-Hub URL, or in a folder: a Hub module, or options and weights."""
    folder = Path(source)
    if "://" in str(source) or (folder / "saved_model.pb").exists():
        return HubElmo(source)
    if not folder.is_dir():
        raise ModelError("there is no such folder", _CURE, folder)
    elmo = Elmo(_read_options(_only(folder, "*options*.json", "*.json")))
    path = _only(folder, "*weights*.hdf5", "*.hdf5")
    try:
        with h5py.File(path) as file:
            _assign(elmo, Weights(file, path, "options.json"))
    except OSError as error:
        cause = f"the file is cut off or is not HDF5 ({error})"
        raise ModelError(cause, "Download it again.", path) from error
    return elmo


def _only(folder: Path, pattern: str, otherwise: str) -> Path:
    paths = sorted(folder.glob(pattern)) or sorted(folder.glob(otherwise))
    if len(paths) != 1:
        raise ModelError(f"found {len(paths)} files like {pattern}", _CURE, folder)
    return paths[0]


def _read_options(path: Path) -> ElmoOptions:
    content = read_json(path)
    cure = "Use the options.json that came with the weights of an ELMo that reads characters."
    try:
        cnn, lstm = content["char_cnn"], content["lstm"]
        options = ElmoOptions(
            character_width=int(cnn["embedding"]["dim"]),
            filters=[[int(window), int(count)] for window, count in cnn["filters"]],
            characters=int(cnn["max_characters_per_token"]),
            activation=cnn["activation"],
            highways=int(cnn["n_highway"]),
            cell=int(lstm["dim"]),
            projection=int(lstm["projection_dim"]),
            layers=int(lstm["n_layers"]),
            cell_clip=lstm.get("cell_clip"),
            projection_clip=lstm.get("proj_clip"),
            skip_connections=bool(lstm.get("use_skip_connections")),
        )
    except KeyError as error:
        raise ModelError(f"the option {error} is missing", cure, path) from error
    except (TypeError, ValueError) as error:
        raise ModelError(f"an option has the wrong type ({error})", cure, path) from error
    if options.activation not in ("relu", "tanh"):
        raise ModelError(f"the activation {options.activation!r} is not supported", cure, path)
    return options


def _assign(elmo: Elmo, weights: Weights) -> None:
    def assign(layer: Linear, kernel: str, bias: str, *shape: int) -> None:
        values = weights.take(kernel, *(shape or layer.kernel.shape))
        layer.kernel.assign(values.reshape(layer.kernel.shape))
        layer.bias.assign(weights.take(bias, layer.units))

    options, encoder = elmo.options, elmo.characters
    encoder.embedding.table.assign(weights.take("char_embed", *encoder.embedding.table.shape))
    for k, layer in enumerate(encoder.convolutions):
        shape = (1, layer.window, options.character_width, layer.units)
        assign(layer, f"CNN/W_cnn_{k}", f"CNN/b_cnn_{k}", *shape)
    # Despite its name, "carry" is the gate of the transformed part.
    for name, layers in (("carry", encoder.gates), ("transform", encoder.transforms)):
        for k, layer in enumerate(layers):
            assign(layer, f"CNN_high_{k}/W_{name}", f"CNN_high_{k}/b_{name}")
    assign(encoder.projection, "CNN_proj/W_proj", "CNN_proj/b_proj")
    for direction, lstms in enumerate((elmo.forward, elmo.backward)):
        for k, lstm in enumerate(lstms):
            cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{k}/LSTMCell"
            kernel = weights.take(f"{cell}/W_0", 2 * options.projection, 4 * options.cell)
            lstm.from_input.kernel.assign(kernel[: options.projection])
            lstm.from_state.kernel.assign(kernel[options.projection :])
            lstm.from_input.bias.assign(weights.take(f"{cell}/B", 4 * options.cell))
            projection = weights.take(f"{cell}/W_P_0", options.cell, options.projection)
            lstm.projection.kernel.assign(projection)
