import pytest

from tests import first_hour


@pytest.mark.parametrize(
    "play",
    [
        pytest.param(first_hour.dragon, marks=pytest.mark.long),
        pytest.param(first_hour.deep_sea_animal, marks=pytest.mark.long),
        pytest.param(first_hour.two_castes, marks=pytest.mark.long),
        first_hour.modded_horn,
    ],
    ids=lambda play: play.__name__,
)
def test_it_can_be_played_through(play, start_app, strider, tmp_path):
    play(start_app(strider), tmp_path)
