import type { WasteRecord } from "../../../state/waste.js";
import { DEALS, facilities, OTHER_CARRIERS, SLIPPING_CARRIER, type Stream } from "./cast.js";

const DAYS = 182;
const A_DAY = 3;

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
const slippage = (daysAgo: number): number => Math.max(0.04, Math.min(0.85, (44 - daysAgo) / 28));

/** Oldest first. Trips are told in days before today, so an id means the same shipment on whatever day it is made. */
export function trips(dice: Dice): Trip[] {
  const berlin = facilities().flatMap((site, index) => (site.location === "Berlin" ? [index + 1] : []));
  const rota = DEALS.flatMap((deal) => Array.from({ length: deal.share }, () => deal));
  // A stride that shares no factor with the rota's length visits every contract each week.
  const turns = rota.flatMap((_, index) => rota[(index * 7) % rota.length] ?? []);
  const count = DAYS * A_DAY;
  const deals = Array.from({ length: Math.ceil(count / turns.length) }, () => turns).flat();

  return deals.slice(0, count).map((deal, index) => {
    const daysAgo = DAYS - 1 - Math.floor(index / A_DAY);
    const slot = index % A_DAY;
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
    else if (slipped) risk = dice.pick(["medium", "medium", "high"]);
    else if (mild) risk = dice.pick(["low", "low", "medium"]);
    const rejected = critical || slipped || dice.chance(risk ? 0.15 : 0.025);
    return {
      ...trip,
      status: rejected ? "rejected" : "delivered",
      risk,
      undeclared: dice.chance(slipped ? 0.3 : 0.03),
    };
  });
}
