"""What a kind of part is and does. The rest of OE asks for these traits, and keeps no lists of classes."""

from typing import ClassVar, Literal, NamedTuple

from oe.blueprint.parameters import Record
from oe.core.elements import Element

WeaponKind = Literal["teeth", "claws", "horns", "sting", "club"]
Sensation = Literal["sight", "smell", "touch"]


class Thumbnail(NamedTuple):
    """How a kind of part is posed for its picture in the parts panel."""

    mount: Literal["flank", "front", "back", "limb", "digit", "jaw", "block"] = "flank"  # What it is shown on.
    skeleton: bool = False  # A lone one is shown on a limb with no skin.
    pair: bool = False  # Its mirror image is shown too.
    close_up: bool = False


class Traits(Record, frozen=True, kw_only=True):
    """The defaults suit a small rigid part on the skin. A kind overrides a trait with a value or a property."""

    label: ClassVar[str]  # Its name for the player. A base class has none.

    # What it is.
    can_be_root: ClassVar[bool] = False  # It needs no parent: a spine, the ground or a free link.
    can_be_trunk: ClassVar[bool] = False  # It can hold the guts and the muscles of wings.
    is_joint: ClassVar[bool] = False  # A bare pivot, for a bone to sit on.
    is_limb_joint: ClassVar[bool] = False  # On a bone's end, it is a knee or an ankle.
    is_skull: ClassVar[bool] = False
    is_sheet: ClassVar[bool] = False  # A wing or a fin.
    is_block: ClassVar[bool] = False  # A rigid link with no flesh.
    is_machine_part: ClassVar[bool] = False  # A block, or a pin between blocks.
    is_internal: ClassVar[bool] = False  # It lies inside the body, and shows in the organs view.
    is_covering: ClassVar[bool] = False  # Hair, cloth, a web or feathers.
    is_plant: ClassVar[bool] = False  # Part of a plant or a fungus. Nothing on one is mirrored.
    has_shell: ClassVar[bool] = False  # Its muscle lies within a hard shell, so it takes no fat or added muscle.
    ends_limb: ClassVar[bool] = False  # It replaces another ending that it is dropped on.

    # What it can sit on, and what can sit on it.
    needs_joint: ClassVar[bool] = False  # Its parent must be a joint.
    carries: ClassVar[bool] = True  # Other parts may sit on it.
    has_surface: ClassVar[bool] = True  # It can be painted, and can carry the parts that sit anywhere.
    sits_anywhere: ClassVar[bool] = False  # It can sit on any part that has a surface.
    has_free_end: ClassVar[bool] = False  # A dropped joint, bone or ending snaps to its end.
    moves_to_forks: ClassVar[bool] = True  # When the end that it sits on is forked, each fork gets a copy.

    # In the editor and in mods.
    can_be_grabbed: ClassVar[bool] = True  # A drag on the part itself moves it.
    can_be_boxed: ClassVar[bool] = True  # A selection box catches it.
    can_be_bulked: ClassVar[bool] = True  # The wheel over its handles thickens it.
    drops_on_mesh: ClassVar[bool] = False  # It is aimed at the drawn surface, wings and horns included.
    own_tool: ClassVar[str] = ""  # The `tool` that a mod's item may ask for, besides "drop".
    takes_mesh: ClassVar[bool] = False  # A mod's mesh can replace its look.
    mesh_is_only_a_look: ClassVar[bool] = False  # Its mass and area then stay its own.
    mesh_has_root: ClassVar[bool] = True  # The mesh is seated by its root. Otherwise it fills the part's box.
    mesh_has_top: ClassVar[bool] = False  # The mesh is a sheet, whose upper face stays up.
    thumbnail: ClassVar[Thumbnail] = Thumbnail()

    # In evolution.
    mutates_shape: ClassVar[bool] = False  # Mutation may change any one of its numbers.
    limb_element: ClassVar[Element | None] = None  # If it is the root of a limb: where such a limb is of use.
    sprouts_as_ornament: ClassVar[bool] = False  # Mutation may add a mod's item that starts with it.

    # In life.
    can_bite: ClassVar[bool] = False

    @property
    def weapon(self) -> WeaponKind | None:
        """What the part's spikes count as in a fight. Its spikes are the `Shape.SPIKE` fittings that it grows."""
        return None

    @property
    def senses(self) -> tuple[Sensation, ...]:
        """The senses that this part gives the creature's behaviour map."""
        return ()

    @property
    def has_meat_teeth(self) -> bool:
        """Whether it is a row of sharp teeth, which suggests a diet of meat."""
        return False

    @property
    def is_bare(self) -> bool:
        """Whether its skin has been left off, as on a beak."""
        return False

    @property
    def is_loose(self) -> bool:
        """Whether it lies beside the creature, and is left out of play."""
        return False

    @property
    def point_count(self) -> int:
        """How many points it has that the player can select one at a time."""
        return 0
