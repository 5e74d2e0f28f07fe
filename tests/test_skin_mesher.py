import threading

import pytest

from oe.body.grow import grow
from oe.editor.model import skin_mesher
from oe.mesh.skin import DRAFT_TRIANGLES, make_skin


@pytest.mark.long
def test_an_edit_never_waits_for_the_fine_mesh_and_a_stale_one_is_never_shown(walker, strider, monkeypatch):
    held = threading.Event()

    def slow(world, triangles, close_up):
        assert triangles == DRAFT_TRIANGLES or held.wait(60)
        return make_skin(world, triangles, close_up)

    monkeypatch.setattr(skin_mesher, "make_skin", slow)
    maker, first, second = skin_mesher.SkinMesher(), grow(walker), grow(strider)
    maker.skin_of(first, dragging=False)
    draft = maker.skin_of(second, dragging=True)
    assert not maker.is_fine
    held.set()
    while not maker.is_fine:
        skin = maker.skin_of(second, dragging=False)
    maker.close()
    assert len(skin.triangles) > 3 * len(draft.triangles)
    assert abs(skin.vertices["vertex"].max(0) - draft.vertices["vertex"].max(0)).max() < 0.03
