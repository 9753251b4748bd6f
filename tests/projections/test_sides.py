import pytest

from footfall.projections.board.grid.steps import sides_of


@pytest.mark.parametrize(
    ("wall", "spots"),
    [
        pytest.param((2, 0, 2, 2), {(4, 1), (4, 3)}, id="on the grid"),
        pytest.param((2.2, 0.1, 2.3, 1.9), {(4, 1), (4, 3)}, id="a little off it"),
        pytest.param((2.5, 0, 2.5, 1), {(4, 1)}, id="through a centre, which stays on its right"),
        pytest.param((0, 0.2, 1, 1.2), {(0, 1), (1, 2)}, id="slanted"),
        pytest.param((2.9, 1.1, 3.2, 0.8), {(6, 2)}, id="too short to stop a step"),
    ],
)
def test_a_wall_is_drawn_on_the_sides_that_it_shuts(wall, spots):
    assert set(sides_of(wall)) == spots
