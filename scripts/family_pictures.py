"""Draw the manual's picture of families and wounds: `python -m scripts.family_pictures`."""

from PIL import Image

from oe.core.panda_config import configure
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from scenarios.families import Photographer, gaps_to_mothers, standing, until
from scenarios.worlds import world_of
from scripts.pictures import FOLDER

SIZE = (480, 300)


def main() -> None:
    configure()
    photographer, pictures = Photographer(offscreen_host(), SIZE, Quality.MEDIUM), []
    world, own = standing("strider")
    own["due"], own["fat"] = world.time + 43, own["fat_capacity"]
    pictures.append(photographer.shoot(world, own["place"], 3.0, 1.75))
    sites = world.registry.body_types["mark_sites"][0]
    own["due"], own["fat"], own["wasted"] = 0, 0, own["flesh_capacity"] / 2
    own["marks"][:2, :3], own["marks"][:2, 3] = sites[sites[:, 0] > 0][[1, -2]], (0.06, 0.7)
    pictures.append(photographer.shoot(world, own["place"], 3.0, 1.45))

    world = until(world_of(("strider", 4), forage=1), lambda world: len(world.clutches))
    world.advance(6)
    clutch = world.clutches[0].copy()
    pictures.append(photographer.shoot(world, clutch["place"] + (0, 0, 0.55), 3.6, 2.2, -0.3))
    world.advance(clutch["due"] - world.time + 12)
    until(world, lambda world: gaps_to_mothers(world)[: clutch["count"]].max() < 1.2)
    mother = world.animals[world.row_of(clutch["id"])]
    pictures.append(photographer.shoot(world, mother["place"] - (0, 0, 0.15), 4.2, mother["heading"] + 2.1, -0.22))
    sheet = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]))
    for k, picture in enumerate(pictures):
        sheet.paste(picture, (k % 2 * SIZE[0], k // 2 * SIZE[1]))
    sheet.save(FOLDER / "families.png")


if __name__ == "__main__":
    main()
