"""Writes random weights in the formats that ELMo, BERT and RoBERTa are published in."""

import io
import json
import shutil

import h5py
import numpy as np
import safetensors.numpy
import sentencepiece
import support
import tokenizers
from sentencepiece.sentencepiece_model_pb2 import ModelProto

ELMO_OPTIONS = {
    "lstm": {
        **{"dim": 16, "projection_dim": 12, "n_layers": 2},
        **{"cell_clip": 3, "proj_clip": 3, "use_skip_connections": True},
    },
    "char_cnn": {
        **{"embedding": {"dim": 6}, "filters": [[1, 8], [3, 24]], "n_highway": 1},
        **{"n_characters": 262, "max_characters_per_token": 50, "activation": "relu"},
    },
}
WIDTH, HIDDEN, HEADS, LAYERS, POSITIONS = 24, 32, 2, 2, 32


def write_all(folder):
    write_elmo(folder / "elmo", ELMO_OPTIONS)
    shutil.copytree(support.HUB_MODULE, folder / "hub")
    for kind in ("bert", "roberta", "xlm-roberta"):
        write_transformer(folder / kind, kind)
    random = np.random.default_rng(0)
    words = sorted({word.lower() for sentence in support.TRAIN for word in sentence.words})
    lines = [" ".join([word, *map(str, random.normal(size=12).round(3))]) for word in words]
    (folder / "vectors.txt").write_text("\n".join(lines))
    return folder


def write_elmo(folder, options):
    cnn, lstm = options["char_cnn"], options["lstm"]
    width, cell, out = cnn["embedding"]["dim"], lstm["dim"], lstm["projection_dim"]
    total = sum(count for _, count in cnn["filters"])
    shapes = {
        "char_embed": (261, width),
        "CNN_proj/W_proj": (total, out),
        "CNN_proj/b_proj": (out,),
    }
    for k, (window, count) in enumerate(cnn["filters"]):
        shapes |= {f"CNN/W_cnn_{k}": (1, window, width, count), f"CNN/b_cnn_{k}": (count,)}
    for k in range(cnn["n_highway"]):
        for name in ("carry", "transform"):
            shapes |= {f"CNN_high_{k}/W_{name}": (total, total), f"CNN_high_{k}/b_{name}": (total,)}
    for direction, k in np.ndindex(2, lstm["n_layers"]):
        own = {"W_0": (2 * out, 4 * cell), "B": (4 * cell,), "W_P_0": (cell, out)}
        prefix = f"RNN_{direction}/RNN/MultiRNNCell/Cell{k}/LSTMCell"
        shapes |= {f"{prefix}/{name}": shape for name, shape in own.items()}
    folder.mkdir()
    (folder / "options.json").write_text(json.dumps(options))
    random = np.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            scale = 1 if name == "char_embed" else np.prod(shape[:-1] or 100) ** -0.5
            file[name] = random.normal(0, scale, shape).astype(np.float32)


def train_unigrams(text):
    """Returns a SentencePiece model as Hugging Face converts XLM-R's."""
    written = io.BytesIO()
    ids = {"bos_id": 0, "pad_id": 1, "eos_id": 2, "unk_id": 3}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text), model_writer=written, vocab_size=150, minloglevel=2, **ids
    )
    proto = ModelProto.FromString(written.getvalue())
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.Unigram([(p.piece, p.score) for p in proto.pieces], 3)
    )
    tokenizer.add_special_tokens([piece.piece for piece in proto.pieces[:4]])
    tokenizer.normalizer = tokenizers.normalizers.Precompiled(
        proto.normalizer_spec.precompiled_charsmap
    )
    steps = tokenizers.pre_tokenizers
    tokenizer.pre_tokenizer = steps.Sequence([steps.WhitespaceSplit(), steps.Metaspace()])
    return tokenizer


def write_transformer(folder, kind):
    folder.mkdir()
    text = [" ".join(s.words) for s in support.TRAIN] + [
        "café naïve 中文 aaaa ß ½ σοφός 1990 it's"
    ] * 3
    if kind == "bert":
        tokenizer = tokenizers.BertWordPieceTokenizer(lowercase=True)
        tokenizer.train_from_iterator(text, 400, show_progress=False)
    elif kind == "xlm-roberta":
        tokenizer = train_unigrams(text)
    else:
        tokenizer = tokenizers.ByteLevelBPETokenizer(add_prefix_space=True)
        specials = ["<s>", "<pad>", "</s>", "<unk>"]
        tokenizer.train_from_iterator(text, 600, show_progress=False, special_tokens=specials)
    tokenizer.save(str(folder / "tokenizer.json"))
    if kind != "xlm-roberta":
        tokenizer.save_model(str(folder))
    size, positions = tokenizer.get_vocab_size(), POSITIONS + 2 * (kind != "bert")
    config = {
        **{"model_type": kind, "vocab_size": size, "max_position_embeddings": positions},
        **{"hidden_size": WIDTH, "intermediate_size": HIDDEN, "type_vocab_size": 1},
        **{"num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "layer_norm_eps": 1e-5},
    }
    (folder / "config.json").write_text(json.dumps(config))
    random, arrays = np.random.default_rng(0), {}
    for name, rows in (("word", size), ("position", positions), ("token_type", 1)):
        scale = 1 if name == "word" else 0.2
        arrays[f"embeddings.{name}_embeddings.weight"] = random.normal(0, scale, (rows, WIDTH))
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for layer in range(LAYERS):
        own = {f"attention.self.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        own |= {"attention.output.dense": (WIDTH, WIDTH), "attention.output.LayerNorm": (WIDTH,)}
        own |= {"intermediate.dense": (HIDDEN, WIDTH), "output.dense": (WIDTH, HIDDEN)}
        own |= {"output.LayerNorm": (WIDTH,)}
        shapes |= {f"encoder.layer.{layer}.{name}": shape for name, shape in own.items()}
    for name, shape in shapes.items():
        arrays[f"{name}.weight"] = random.normal(len(shape) == 1, 0.2, shape)
        arrays[f"{name}.bias"] = random.normal(0, 0.1, shape[:1])
    arrays = {
        f"{kind.removeprefix('xlm-')}.{name}": array.astype(np.float32)
        for name, array in arrays.items()
    }
    safetensors.numpy.save_file(arrays, folder / "model.safetensors")
