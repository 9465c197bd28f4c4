import { z } from "zod";
import { judgeFor } from "../../../../services/food/meals.js";
import type { Diner } from "../../../../services/food/records.js";
import { daysOn } from "./read-when.js";

const text = z.string().nullish();

export const Listing = z.object({
  section: z.string(),
  kind: text,
  name: z.string(),
  description: text,
  hours: text,
  url: text,
});
export type Listing = z.infer<typeof Listing>;

export const Stop = z.object({
  day: z.number(),
  date: text,
  time: z.enum(["morning", "lunch", "afternoon", "dinner"]),
  name: z.string(),
  guide_says: text,
  may_not_suit: text,
  /** The guide's word for which a request for healthy food favoured it. */
  favoured_for: text,
  hours: text,
  url: text,
});
export type Stop = z.infer<typeof Stop>;

interface Wishes {
  days: number;
  from?: string;
  healthy?: boolean;
  food?: boolean;
}

const SWEET = /\b(desserts?|sweets|sweetmeats?|tarts?|cakes?)\b/i;
const LONGEST_QUOTE = 200;
/** Repeated beside a person's allergy, even a guide's assurance would read as this plan's. */
const ASSURANCE = /allerg|\bsafe|intoleran|co?eliac/i;

/** Whole sentences from the start, and never one that gives an assurance. */
function quoteOf(description?: string | null): string | undefined {
  const sentences = (description ?? "").split(/(?<=[.!?])\s+/).filter((sentence) => !ASSURANCE.test(sentence));
  const fits = (_: string, at: number) => at === 0 || sentences.slice(0, at + 1).join(" ").length <= LONGEST_QUOTE;
  return sentences.filter(fits).join(" ").trim() || undefined;
}

/** Places to eat or drink, the most fitting first. One that names an allergen is never among them. */
function ranked(listings: Listing[], diners: Diner[], healthy: boolean) {
  const judge = judgeFor(diners, healthy);
  const judged = listings.map((listing) => ({ listing, ...judge(`${listing.name}. ${listing.description ?? ""}`) }));
  const open = judged.filter(({ allergen }) => !allergen).sort((a, b) => b.score - a.score);
  const agreeable = open.filter(({ doubts }) => !doubts.some(({ clash }) => clash));
  const pool = [agreeable.filter(({ rich }) => !rich), agreeable].find(({ length }) => length > 1) ?? open;
  return { pool, barred: judged.filter(({ allergen }) => allergen) };
}
type Meal = ReturnType<typeof ranked>["pool"][number];

const atNight = ({ listing }: Meal) =>
  Number(/\b(dinner|evenings?|night)\b/i.test(listing.description ?? "")) -
  Number(/\b(breakfast|lunch|mornings?|caf[eé]|snacks?)/i.test(`${listing.name} ${listing.description}`));

/** Sights come in the guide's order, and none twice. Meals come round again when too few fit. */
export function schedule(listings: Listing[], diners: Diner[], { days, from, healthy = false, food }: Wishes) {
  // A paragraph of general advice is no stop, and a sweet is no meal.
  const within = (wanted: string) =>
    listings.filter(({ section, kind, name, description }) => {
      return section === wanted && kind !== "text" && !(kind !== "listing" && SWEET.test(`${name} ${description}`));
    });
  const [see, toDo] = [within("see"), within("do")];
  const sights = [...see.flatMap((sight, at) => [sight, ...toDo.slice(at, at + 1)]), ...toDo.slice(see.length)];
  const meals = ranked(within("eat"), diners, healthy);
  const drinks = ranked(food ? within("drink") : [], diners, healthy);
  const breaks = drinks.pool.filter(({ doubts, rich }) => !doubts.some(({ clash }) => clash) && !rich);
  const unknown = diners.filter(({ diet, preference }) => !diet && !preference);

  const stops: Stop[] = [];
  for (let day = 1; day <= days; day++) {
    const add = (time: Stop["time"], listing?: Listing, meal?: Meal) => {
      if (!listing) return;
      const doubts = [
        ...(meal?.doubts ?? []),
        ...(meal ? unknown : []).map(({ name }) => ({ name, reason: "diet unknown" })),
      ];
      const { name, hours, url, description } = listing;
      const may_not_suit = doubts.map((doubt) => `${doubt.name} (${doubt.reason})`).join("; ") || undefined;
      const date = from && daysOn(from, day - 1);
      stops.push({
        day,
        date,
        time,
        name,
        guide_says: quoteOf(description),
        may_not_suit,
        favoured_for: meal?.lightWord,
        hours,
        url,
      });
    };
    const pair = [0, 1].flatMap((at) => meals.pool[(2 * (day - 1) + at) % meals.pool.length] ?? []);
    const [lunch, dinner] = [...new Set(pair)].sort((a, b) => atNight(a) - atNight(b));
    const pause = breaks[day - 1];
    add("morning", sights.shift());
    add("lunch", lunch?.listing, lunch);
    if (pause) add("afternoon", pause.listing, pause);
    else if (sights.length > days - day) add("afternoon", sights.shift());
    add("dinner", dinner?.listing, dinner);
  }
  return { stops, barred: [...meals.barred, ...drinks.barred], fitting: meals.pool.length };
}
