"""Running webfold as its users do."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEBFOLD = str(ROOT / "bin/webfold")
SCRAPY = str(Path(sys.executable).with_name("scrapy"))
STAND_IN_PYTHON = ["env", f"PYTHONPATH={ROOT}:{ROOT / 'tests/support/stand_in_network'}", sys.executable, "-P"]
ON_STAND_IN_NETWORK = [*STAND_IN_PYTHON, "-m", "webfold"]


def run(command, *, status=0, cwd=None, **settings):
    """`status=None` accepts any exit status. A traceback is never accepted."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120, **settings)
    assert "Traceback" not in done.stderr, done.stderr
    assert status is None or done.returncode == status, done.stderr
    return done


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]
