import pytest

from tests.model.run import Run


@pytest.mark.parametrize("seed", range(3))
def test_every_principal_reads_in_every_release_what_the_rules_allow(quick, tmp_path, seed):
    run = Run(quick, tmp_path / "files", seed)
    for _ in range(100):
        run.step()
    run.verify()
