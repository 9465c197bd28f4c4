import type { Building } from "../../../../state/building.js";
import type { Assumption } from "../../../../state/evidence.js";

type Parameter = keyof Building;

export interface Layer {
  values: Building;
  /** Absent for the question's own, which are not assumptions. */
  from?: "settings";
}

export const PARAMETERS: Record<Parameter, { name: string; unit?: string }> = {
  heatLossCoefficient: { name: "heat loss coefficient", unit: "W/K" },
  volume: { name: "volume", unit: "m³" },
  floorArea: { name: "floor area", unit: "m²" },
  height: { name: "height", unit: "m" },
  wallArea: { name: "outer wall area", unit: "m²" },
  wallUValue: { name: "wall U-value", unit: "W/m²K" },
  windowArea: { name: "window area", unit: "m²" },
  windowUValue: { name: "window U-value", unit: "W/m²K" },
  roofArea: { name: "roof area", unit: "m²" },
  roofUValue: { name: "roof U-value", unit: "W/m²K" },
  airChanges: { name: "air changes an hour" },
  uncertainty: { name: "uncertainty of H", unit: "%" },
  people: { name: "people" },
  heatPerPerson: { name: "sensible heat per person", unit: "W" },
};

/** A mid-sized room with one outer side, double glazing and a heated storey above. */
const TYPICAL = { floorArea: 50, height: 2.8, airChanges: 1.5, heatPerPerson: 75 };
const SURFACES = [
  { name: "wall", shareOfFloor: 0.3, uValue: 0.5 },
  { name: "window", shareOfFloor: 0.15, uValue: 2 },
  { name: "roof", shareOfFloor: 0, uValue: 0.3 },
] as const;
const UNCERTAINTY = { given: 25, guessed: 50 };
/** Of air at 1.2 kg/m³ and 1,005 J/kg·K, in J/m³K. */
const AIR_HEAT_CAPACITY = 1206;

const NOT_SIZES = ["heatLossCoefficient", "uncertainty", "people", "heatPerPerson"];
export const hasSizes = (values: Building): boolean => Object.keys(values).some((key) => !NOT_SIZES.includes(key));

/** The later values outrank the earlier, and also whatever of those would keep them from having an effect. */
export function overlaid(earlier: Building, later: Building): Building {
  const { heatLossCoefficient, volume, ...rest } = earlier;
  const resized = later.floorArea ?? (later.height && earlier.floorArea);
  return {
    ...rest,
    ...(heatLossCoefficient && !hasSizes(later) && { heatLossCoefficient }),
    ...(volume && !resized && { volume }),
    ...later,
  };
}

export interface Balance {
  /** The heat loss coefficient H, as an expression with units. */
  coefficient: string;
  /** H was given as one figure. */
  direct: boolean;
  /** Some size behind H is a default. */
  guessed: boolean;
  uncertainty: number;
  heatPerPerson: number;
  people?: number;
  assumptions: Assumption[];
}

/** What a room's heat balance is worked with. Each value that is used, and is not the question's, is an assumption. */
export function balanceOf(layers: Layer[]): Balance {
  const given = layers.map(({ values }) => values).reduce(overlaid, {});
  const assumed = new Map<string, Assumption>();
  function use(key: Parameter, usual = 0): number {
    const value = given[key] ?? Number(usual.toFixed(1));
    const from = given[key] === undefined ? "default" : layers.findLast(({ values }) => key in values)?.from;
    if (from) assumed.set(key, { ...PARAMETERS[key], value, from });
    return value;
  }
  const height = () => use("height", TYPICAL.height);
  const floor = () =>
    given.volume && !given.floorArea ? given.volume / height() : use("floorArea", TYPICAL.floorArea);

  function fromSizes(): string {
    const volume = given.volume ? `${use("volume")} m^3` : `${floor()} m^2 * ${height()} m`;
    const surfaces = SURFACES.flatMap(({ name, shareOfFloor, uValue }) => {
      // A U-value for the roof says that there is one.
      const share = shareOfFloor || (given[`${name}UValue`] ? 1 : 0);
      const area = use(`${name}Area`, given[`${name}Area`] ?? (share && share * floor()));
      return area > 0 ? `${area} m^2 * ${use(`${name}UValue`, uValue)} W/(m^2*K)` : [];
    });
    const air = `${AIR_HEAT_CAPACITY} J/(m^3*K) * ${volume} * ${use("airChanges", TYPICAL.airChanges)} / (1 h)`;
    return [...surfaces, air].join(" + ");
  }

  const direct = given.heatLossCoefficient !== undefined;
  const coefficient = direct ? `${use("heatLossCoefficient")} W/K` : fromSizes();
  const guessed = [...assumed.values()].some(({ from }) => from === "default");
  const air: Assumption = { name: "heat capacity of air", value: AIR_HEAT_CAPACITY, unit: "J/m³K", from: "default" };
  if (!direct) assumed.set("air", air);
  return {
    coefficient,
    direct,
    guessed,
    uncertainty: use("uncertainty", guessed ? UNCERTAINTY.guessed : UNCERTAINTY.given),
    heatPerPerson: use("heatPerPerson", TYPICAL.heatPerPerson),
    people: given.people && use("people"),
    assumptions: [...assumed.values()],
  };
}
