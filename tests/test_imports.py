import subprocess
import sys
from pathlib import Path

import support


def test_imports_follow_the_rules_in_pyproject():
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=support.ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
