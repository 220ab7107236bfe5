"""Running out of memory raises `LimitError`, and the process goes on."""

import subprocess
import sys

import oddsmith
import pytest

SCRIPT = """
import oddsmith
{limit}
try:
    {job}
except oddsmith.LimitError as error:
    print(error)
print(oddsmith.race("hi-ho-cherry-o").mean())
"""
CHOSEN = "oddsmith.set_memory('300MB')"
ADDRESS_SPACE = pytest.param(
    "import resource; resource.setrlimit(resource.RLIMIT_AS, (400_000_000, 400_000_000))",
    marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it"),
)
JOBS = [
    "oddsmith.race(finish=1_999_999, roll='d30').mean()",
    "oddsmith.race(finish=1_999_999, roll='d8').mean()",
    "oddsmith.explore((0, ''), lambda state: {(state[0] + 1, str(state[0]) * 100): 1}).mean()",
]


@pytest.mark.parametrize("limit", [CHOSEN, ADDRESS_SPACE])
@pytest.mark.parametrize("job", JOBS)
def test_a_job_past_the_budget_is_refused(limit, job):
    script = SCRIPT.format(limit=limit, job=job)
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "needs about" in said
    assert "set_memory()" in said
    assert said.endswith("494813746/31313403\n")


def test_a_budget_needs_a_unit():
    with pytest.raises(oddsmith.Error, match="such as 8GB"):
        oddsmith.set_memory(8)
