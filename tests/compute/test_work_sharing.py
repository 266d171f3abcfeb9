import numba
import numpy as np
import pytest

from bioclust_gui.compute import work_sharing
from bioclust_gui.compute.work_sharing import claim_part, end_round, finish_part, make_schedule


@numba.njit(nogil=True)
def claim_all_and_stop(schedule):
    claims = claim_part(schedule), claim_part(schedule), claim_part(schedule)
    end_round(schedule, False)
    return claims


@numba.njit(nogil=True)
def count_rounds(schedule, visits, totals):
    while True:
        part = claim_part(schedule)
        if part < 0:
            return
        visits[part] += 1
        if finish_part(schedule, 1):
            totals[visits[part] - 1] = visits.sum()
            end_round(schedule, visits[part] < len(totals))


def test_a_thread_leaves_the_kernel_while_others_hold_all_the_parts():
    schedule = make_schedule(2)
    claims = []
    work_sharing.share(schedule, lambda _: claims.extend(claim_all_and_stop(schedule)), [None], 1)
    assert claims == [0, 1, -1]


@pytest.mark.parametrize(("threads", "effort"), [(1, 10**9), (8, 10**9), (8, 13)])
def test_each_round_does_every_part_once_before_the_next_opens(threads, effort, monkeypatch):
    monkeypatch.setenv("BIOCLUST_THREADS", str(threads))
    schedule, visits, totals = make_schedule(5), np.zeros(5, int), np.zeros(2000, int)
    while not work_sharing.stopped(schedule):
        work_sharing.share(
            schedule, lambda _: count_rounds(schedule, visits, totals), range(threads), effort
        )
    assert np.array_equal(totals, 5 * np.arange(1, 2001))
