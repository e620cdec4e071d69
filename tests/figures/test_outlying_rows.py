import numpy as np
import pytest

from gdviz.figures.fits.outliers import outlying


@pytest.mark.parametrize(("apart", "ringed"), [(3, 3), (10, 10), (11, 0), (4000, 0)])
def test_rows_that_stand_apart_in_every_column_are_ringed_only_if_few(apart, ringed):
    columns = np.random.RandomState(0).normal(size=(5, 100_000))
    columns[:, :apart] = 1000
    assert list(outlying(columns)[1]) == list(range(ringed))
