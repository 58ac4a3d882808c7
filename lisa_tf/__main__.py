"""`python -m lisa_tf` is the same as `lisa`."""

from lisa_tf.cli import main

main(prog_name="lisa")
