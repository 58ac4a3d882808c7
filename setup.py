"""Packaging. The top-level gin_configs/ is installed as lisa_tf.gin_configs."""

from pathlib import Path

from setuptools import find_packages, setup

CONFIG_PACKAGES = [
    "lisa_tf.gin_configs",
    *(f"lisa_tf.gin_configs.{name}" for name in find_packages("gin_configs")),
]

# All that labelling needs. docs/labelling.md has a command that installs these alone.
LIGHT = [
    "click>=8.3",
    "jinja2>=3.1",
    "numpy>=2",
    "onnxruntime>=1.23",
    "platformdirs>=4",
    "regex>=2024",
    "safetensors>=0.4",
    "tokenizers>=0.20,<1",
    "tqdm>=4.66",
    "urllib3>=2",
]
# Each reads or writes one format, and is imported only for a file that needs it.
DOCUMENTS = [
    "lxml>=5",
    "mammoth>=1.11",
    "markdown-it-py>=3",
    "networkx>=3",
    "openpyxl>=3.1",
    "pdfminer.six>=20251230",
    "pyarrow>=17",
    "xlsxwriter>=3.2",
]
TOOLS = [
    "filelock>=3.12",
    "huggingface-hub>=0.30",
    "lemminflect>=0.2.3",
    "matplotlib>=3.10",
    "pooch>=1.8",
]
SERVER = ["fastapi>=0.110", "h11>=0.14", "uvicorn>=0.30"]
DASK = ["dask[distributed]>=2025.1"]
TRAINING = [
    "gin-config>=0.5,<0.6",
    "h5py>=3.11",
    "keras>=3.15,<4",
    "onnx>=1.17",
    "sentencepiece>=0.2",
    "setuptools<82",  # tensorflow-hub imports pkg_resources.
    "tensorboard",
    "tensorflow>=2.22,<2.23",
    "tensorflow-hub>=0.16.1",
    "tensorflow-serving-api>=2.21",
    "tensorflow-text>=2.22,<2.23",
]
# tensorflow-text has no wheels for Windows or for Intel Macs.
HAS_TENSORFLOW = (
    'sys_platform == "linux" or (sys_platform == "darwin" and platform_machine == "arm64")'
)

setup(
    name="lisa_tf",
    version="0.1.0",
    description="Semantic role labeling with TensorFlow 2 and Keras",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0 AND CC-BY-SA-4.0",
    python_requires=">=3.11,<3.15",  # ONNX Runtime and TensorFlow have no wheels for 3.15.
    packages=find_packages(include=["lisa_tf*"]) + CONFIG_PACKAGES,
    package_dir={"lisa_tf.gin_configs": "gin_configs"},
    package_data={"": ["*.gin"], "lisa_tf": ["py.typed", "bundled/**/*", "views/templates/**/*"]},
    entry_points={
        "console_scripts": ["lisa = lisa_tf.cli:main"],
        "spacy_factories": ["lisa_tf = lisa_tf.integrations.spacy:make_labeler"],
    },
    install_requires=[
        *LIGHT,
        *DOCUMENTS,
        *TOOLS,
        *(f"{name}; {HAS_TENSORFLOW}" for name in TRAINING),
    ],
    extras_require={
        "cuda": ["tensorflow[and-cuda]>=2.22,<2.23"],
        "dask": DASK,
        "serve": SERVER,
        "spacy": ["spacy>=3.8"],
        "test": [
            *DASK,
            *SERVER,
            "build",
            "hypothesis",
            "import-linter",
            "pandas",
            "pytest",
            "pytest-xdist",
            "python-docx",
            "reportlab",
            "selenium",
            "spacy>=3.8",
            "wheel",
        ],
        "lint": ["mypy", "ruff", "types-tqdm"],
    },
)
