import sys

from support.command import ROOT, run


def test_faults_and_kills_change_nothing_in_the_output():
    done = run([sys.executable, ROOT / "benchmarks/soak.py", "--pages", 40, "--kills", 4, "--seed", 1])
    assert "42 files equal the clean run's" in done.stdout
    assert "'finishing': " in done.stdout
