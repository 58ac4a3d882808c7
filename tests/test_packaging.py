import shutil
import subprocess
import sys
import zipfile

import support

from lisa_tf.storage.shipped_configs import shipped_configs

PARSE_ALL = """if True:
    import sys
    sys.path.insert(0, sys.argv[1])
    from lisa_tf.training.config.experiment import configured
    from lisa_tf.storage.shipped_configs import shipped_configs
    for name, path in shipped_configs().items():
        assert str(path).startswith(sys.argv[1])
        if "/" not in name:
            with configured([name]):
                print(name)
"""


def test_every_experiment_parses_from_a_wheel_in_another_folder(tmp_path):
    ignored = shutil.ignore_patterns(".*", "runs", "tests", "*.egg-info", "__pycache__")
    source = shutil.copytree(support.ROOT, tmp_path / "source", ignore=ignored)
    shutil.copytree(support.ROOT / "gin_configs/runs", source / "gin_configs/runs")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    printed = support.python(PARSE_ALL, tmp_path / "site", cwd=tmp_path)
    assert printed.split() == [name for name in shipped_configs() if "/" not in name]
    weights = [f"{folder}/weights.safetensors" for folder in ("ewt-flagship", "ewt-flagship-fast")]
    for name in ("sample-train.bio", "MODEL_CARD.md", "ewt-flagship/light/words.onnx", *weights):
        assert (tmp_path / "site/lisa_tf/bundled" / name).is_file()
