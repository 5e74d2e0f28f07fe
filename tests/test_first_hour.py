import pytest

from tests import first_hour


@pytest.mark.long
@pytest.mark.parametrize(
    "play",
    [first_hour.dragon, first_hour.deep_sea_animal, first_hour.two_castes, first_hour.modded_horn],
    ids=lambda play: play.__name__,
)
def test_it_can_be_played_through(play, start_app, strider, tmp_path):
    play(start_app(strider), tmp_path)
