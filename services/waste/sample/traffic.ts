import type { WasteRecord } from "../../../state/waste.js";
import { DEALS, facilities, OTHER_CARRIERS, SLIPPING_CARRIER, type Stream } from "./cast.js";

const DAYS = 182;

export interface Dice {
  between(least: number, most: number): number;
  chance(share: number): boolean;
  pick<T>(items: readonly [T, ...T[]]): T;
}

/** The Park-Miller generator, as `Math.random` takes no seed. */
export function diceOf(seed: number): Dice {
  let state = seed;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return {
    between: (least, most) => least + next() * (most - least),
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(next() * items.length)] ?? items[0],
  };
}

/** What happened to one shipment. All of its records are written from this, so they agree. */
export interface Trip {
  daysAgo: number;
  deal: (typeof DEALS)[number];
  stream: Stream;
  carrier: string;
  weight: number;
  status: WasteRecord<"shipments">["status"];
  risk: WasteRecord<"contaminants">["risk_level"] | undefined;
  undeclared: boolean;
}

/** How often the slipping carrier's loads to Berlin are turned away: rarely, until it climbs over the last weeks. */
const slippage = (daysAgo: number): number => Math.max(0.04, Math.min(0.9, (52 - daysAgo) / 40));

/** Oldest first. Trips are told in days before today, so an id means the same shipment on whatever day it is made. */
export function trips(dice: Dice): Trip[] {
  const berlin = facilities().flatMap((site, index) => (site.location === "Berlin" ? [index + 1] : []));
  const rota = DEALS.flatMap((deal) => Array.from({ length: deal.share }, () => deal));
  const slots = Array.from({ length: DAYS }, (_, day) => DAYS - 1 - day).flatMap((daysAgo) =>
    Array.from({ length: dice.pick([2, 2, 3, 4, 5]) }, (_, slot) => ({ daysAgo, slot })),
  );

  return slots.flatMap(({ daysAgo, slot }, index) => {
    // A stride that shares no factor with the rota's length gives every contract its turn.
    const deal = rota[(index * 7) % rota.length];
    if (!deal) return [];
    const toBerlin = berlin.includes(deal.facility);
    const carrier = dice.chance(toBerlin ? 0.4 : 0.15) ? SLIPPING_CARRIER : dice.pick(OTHER_CARRIERS);
    const slipped = toBerlin && carrier === SLIPPING_CARRIER && dice.chance(slippage(daysAgo));
    // Finds on a fixed beat leave no week without a serious one and a mild one.
    const serious = slot === 0 && daysAgo % 7 === 0;
    const mild = (slot === 0 && daysAgo % 7 === 3) || dice.chance(0.06);
    const underWay = slot > 0 && daysAgo < 2;
    const heavy = dice.chance(0.035);
    const weight = deal.limit * (heavy ? dice.between(1.04, 1.25) : dice.between(0.45, 0.97));
    const trip = { daysAgo, deal, stream: dice.pick(deal.streams), carrier, weight: Math.round(weight / 10) * 10 };
    if (underWay)
      return { ...trip, status: daysAgo === 0 ? "pending" : "in_transit", risk: undefined, undeclared: false };

    const critical = serious && daysAgo % 28 === 7;
    let risk: Trip["risk"];
    if (serious) risk = critical ? "critical" : "high";
    else if (slipped) risk = dice.pick([undefined, undefined, "medium", "high"]);
    else if (mild) risk = dice.pick(["low", "low", "medium"]);
    const rejected = critical || slipped || dice.chance(risk ? 0.1 : 0.02);
    return {
      ...trip,
      status: rejected ? "rejected" : "delivered",
      risk,
      undeclared: (slipped && !risk) || dice.chance(0.025),
    };
  });
}
