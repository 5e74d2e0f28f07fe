"""Water, air and gravity, as the player sets them."""

import math
from typing import Annotated, NamedTuple, Self

from oe.blueprint.parameters import Record, number, parameters
from oe.core.arrays import Array
from oe.geometry.frames import vec

EARTH_GRAVITY, EARTH_AIR = 9.81, 1.225  # m/s2 and kg/m3
WATER_DENSITY, WATER_VISCOSITY = 1026.0, 1.23e-3  # sea water, in kg/m3 and Pa s
CEILING = 900.0  # metres
LOWEST_WATER, HIGHEST_WATER = -80.0, 300.0  # metres
WAVES = ((0.31, 0.17, 0.5), (-0.21, 0.62, 0.3), (1.05, 0.6, 0.2))  # Numbers along X and Y in 1/m, and shares of height.
GAS_CONSTANT, FREEZING = 8.314, 273.15  # J/(mol K) and K


class Gas(NamedTuple):
    molar_mass: float  # kg/mol
    viscosity: float  # Pa s at 15 C
    scattering: float  # Rayleigh scattering by one molecule, against nitrogen's


GASES = {
    "n2": Gas(molar_mass=0.028, viscosity=1.73e-5, scattering=1.0),
    "o2": Gas(molar_mass=0.032, viscosity=2.0e-5, scattering=0.9),
    "co2": Gas(molar_mass=0.044, viscosity=1.44e-5, scattering=2.4),
    "ar": Gas(molar_mass=0.04, viscosity=2.2e-5, scattering=0.9),
    "ch4": Gas(molar_mass=0.016, viscosity=1.08e-5, scattering=2.2),
    "h2": Gas(molar_mass=0.002, viscosity=0.87e-5, scattering=0.22),
    "he": Gas(molar_mass=0.004, viscosity=1.94e-5, scattering=0.014),
    "so2": Gas(molar_mass=0.064, viscosity=1.24e-5, scattering=5.5),
}


class Air(Record, frozen=True, kw_only=True):
    """An atmosphere. The gases are shares by volume, and sum to 1."""

    density: Annotated[float, number("Density", "kg/m3", 0, 100, "Denser air gives more lift and drag.")] = EARTH_AIR
    temperature: Annotated[float, number("Temperature", "C", -200, 500, "At one pressure, hot air is thin.")] = 15.0
    n2: Annotated[float, number("N2", "%", 0, 1, "Nitrogen.")] = 0.0
    o2: Annotated[float, number("O2", "%", 0, 1, "Oxygen.")] = 0.0
    co2: Annotated[float, number("CO2", "%", 0, 1, "Carbon dioxide: heavy, and it pales the sky.")] = 0.0
    ar: Annotated[float, number("Ar", "%", 0, 1, "Argon: heavy.")] = 0.0
    ch4: Annotated[float, number("CH4", "%", 0, 1, "Methane: light, with an orange haze.")] = 0.0
    h2: Annotated[float, number("H2", "%", 0, 1, "Hydrogen: the lightest, under a dark sky.")] = 0.0
    he: Annotated[float, number("He", "%", 0, 1, "Helium: light, under a dark sky.")] = 0.0
    so2: Annotated[float, number("SO2", "%", 0, 1, "Sulphur dioxide: the heaviest, with a yellow haze.")] = 0.0

    def __post_init__(self) -> None:
        if abs(sum(getattr(self, name) for name in GASES) - 1) > 0.01:
            raise ValueError("The shares of the gases must sum to 1")

    def mean(self, quantity: str) -> float:
        """The mean of one property of `Gas`, weighted by each gas's share."""
        return float(sum(getattr(self, name) * getattr(gas, quantity) for name, gas in GASES.items()))

    @property
    def pressure(self) -> float:
        """The pressure at the water's surface, in pascals."""
        return self.density * self.pressure_per_density

    @property
    def pressure_per_density(self) -> float:
        return GAS_CONSTANT * (self.temperature + FREEZING) / self.mean("molar_mass")

    @property
    def viscosity(self) -> float:
        return self.mean("viscosity") * math.pow((self.temperature + FREEZING) / (15 + FREEZING), 0.75)

    def adjusted(self, name: str, value: float) -> Self:
        """A copy with one setting changed. Other gases make room for a gas, and only `density` changes the pressure."""
        values = {name: parameters(Air)[name].conform(value)}
        if name in GASES:
            others = {other: getattr(self, other) for other in GASES if other != name}
            others = others if sum(others.values()) else {"ar" if name == "n2" else "n2": 1.0}
            room = (1 - values[name]) / sum(others.values())
            values |= {other: share * room for other, share in others.items()}
        return self.changed(**values) if name == "density" else self.remixed(values)

    def remixed(self, values: dict[str, float]) -> Self:
        """A copy with other gases or another temperature, at the same pressure."""
        air = self.changed(**values)
        return air.changed(density=self.pressure / air.pressure_per_density)


class Conditions(Record, frozen=True, kw_only=True):
    water_level: Annotated[float, number("Level", "m", LOWEST_WATER, HIGHEST_WATER, "0 leaves an island.")] = 0.0
    gravity: Annotated[float, number("Gravity", "m/s2", 0, 30, "Muscles stay as they are on Earth.")] = EARTH_GRAVITY
    wind: Annotated[float, number("Wind", "m/s", 0, 40, "It pushes on bodies and wings, and raises waves.")] = 0.0
    wind_towards: Annotated[
        float, number("Towards", "rad", 0, math.tau, "The way that it blows, clockwise from north.")
    ] = math.pi / 3
    daylight: Annotated[float, number("Daylight", "%", 0, 1, "From night to noon. Leaves live on it.")] = 1.0
    air: Air = Air(n2=0.781, o2=0.2093, ar=0.0093, co2=0.0004)

    @property
    def wave_height(self) -> float:
        """The height from the mean water level to a crest, in metres."""
        return 0.02 + 0.018 * self.wind * min(math.sqrt(self.air.density / EARTH_AIR), 1.5)

    @property
    def wind_vector(self) -> Array:
        return vec(math.sin(self.wind_towards), math.cos(self.wind_towards), 0) * self.wind

    def air_density_at(self, z: float) -> float:
        return self.air.density * math.exp(-max(z - self.water_level, 0) * self.gravity / self.air.pressure_per_density)

    def pressure_at(self, z: float) -> float:
        above = WATER_DENSITY * self.gravity * max(self.water_level - z, 0)
        return self.air_density_at(z) * self.air.pressure_per_density + above


EARTH = Conditions()
AIRS = {
    "earth": EARTH.air,
    "carboniferous": Air(density=1.45, temperature=20, n2=0.66, o2=0.3314, ar=0.008, co2=0.0006),
    "thin": EARTH.air.changed(density=0.3, temperature=-20),
    "titan": Air(density=5.3, temperature=-179, n2=0.949, ch4=0.05, h2=0.001),
    "volcanic": Air(density=2.6, temperature=60, n2=0.35, co2=0.55, so2=0.1),
    "vacuum": EARTH.air.changed(density=0),
}
DRY = Conditions(water_level=LOWEST_WATER)
