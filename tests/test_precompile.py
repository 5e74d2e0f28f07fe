import pytest

from game.ecosystem.warm_up import warm_up
from game.platform.precompile import Precompiler
from oe.core import folders


@pytest.mark.long
def test_after_a_head_start_nothing_is_left_to_compile_and_it_is_not_run_again():
    first, second, steps = Precompiler(), Precompiler(), []
    for receipt in folders.cache().glob("kernels/ready-*"):
        receipt.unlink()
    first.begin()
    assert first.process.wait(600) == 0
    second.begin()
    assert second.process is None
    warm_up(lambda share, doing: steps.append(doing))
    assert steps and not any("only once" in doing for doing in steps)


def test_a_head_start_stops_when_it_is_told_to_and_begins_again_next_time(monkeypatch, tmp_path):
    monkeypatch.setenv("OE_CACHE", str(tmp_path))
    for head_start in (Precompiler(), Precompiler()):
        head_start.begin()
        process = head_start.process
        assert process.poll() is None
        head_start.stop()
        assert process.poll() is not None
