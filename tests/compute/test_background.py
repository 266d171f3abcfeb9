import threading

import pytest

from bioclust_gui.compute.background import in_background
from bioclust_gui.core.work import drain


def test_results_keep_their_order_and_errors_are_raised():
    assert drain(in_background([lambda at=at: at for at in range(9)], "")) == list(range(9))
    with pytest.raises(ZeroDivisionError):
        drain(in_background([lambda: 1 / 0], ""))


def test_cancelling_neither_waits_nor_starts_more(monkeypatch):
    monkeypatch.setenv("BIOCLUST_THREADS", "1")
    before, release, started = set(threading.enumerate()), threading.Event(), []
    work = in_background([release.wait, lambda: started.append(1)], "")
    next(work)
    work.close()
    (thread,) = set(threading.enumerate()) - before
    release.set()
    thread.join()
    assert not started
