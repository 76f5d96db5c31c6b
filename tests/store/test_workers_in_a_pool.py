import multiprocessing

import pytest

from plomada.store.workers import in_parallel


@pytest.mark.slow
def test_work_is_done_within_a_worker_of_the_callers_own_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(in_parallel, (pow, [(2, 3), (3, 2)], [1, 1], "scoring")) == [8, 9]
