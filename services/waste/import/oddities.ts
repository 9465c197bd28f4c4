import type { Kind, WasteRecord } from "../../../state/waste.js";
import { formatNumber } from "../../text/prose.js";
import { differenceBetween, spellingKey } from "../../text/spellings.js";
import { fieldOf, quoted } from "../record.js";

/** The dates of things that happen. A contract's may lie years ahead. */
const EVENT_DATES: Partial<Record<Kind, string>> = {
  shipments: "date",
  inspections: "date",
  contaminants: "detected_at",
  shipment_loads: "detected_at",
};

/** Free text that answers are grouped by. */
const GROUPS: Partial<Record<Kind, string[]>> = { shipments: ["waste_type", "carrier"], contaminants: ["type"] };

const MOST_SPELLINGS = 50_000;

/** Finds values that break no rule, but are likely slips of the hand. */
export class Oddities {
  private readonly lastLikelyDay: string;
  private readonly ahead = new Map<string, { first: string; count: number }>();
  /** By kind, field and `spellingKey`: each spelling, and where it was first seen. */
  private readonly spellings = new Map<string, { field: string; places: Map<string, string> }>();
  /** The kinds whose imported rows hold text that is grouped by. */
  readonly grouped = new Set<Kind>();

  constructor(now: Date) {
    this.lastLikelyDay = now.toISOString().replace(/^(\d+)(-\d\d-\d\d).*/, (_, year, day) => Number(year) + 1 + day);
  }

  seeRow(kind: Kind, record: WasteRecord, file: string, line: number): void {
    const field = EVENT_DATES[kind];
    const date = field && fieldOf(record, field);
    if (typeof date === "string" && date.slice(0, 10) > this.lastLikelyDay) {
      const { first, count } = this.ahead.get(file) ?? { first: `${field} ${date} on line ${line}`, count: 0 };
      this.ahead.set(file, { first, count: count + 1 });
    }
    for (const field of GROUPS[kind] ?? []) {
      const text = fieldOf(record, field);
      if (typeof text !== "string") continue;
      this.grouped.add(kind);
      const key = `${kind} ${field} ${spellingKey(text)}`;
      if (!this.spellings.has(key) && this.spellings.size < MOST_SPELLINGS)
        this.spellings.set(key, { field, places: new Map() });
      const places = this.spellings.get(key)?.places;
      if (places && !places.has(text)) places.set(text, `${file}, line ${line}`);
    }
  }

  /** Counts only against the rows that were seen before it. */
  seeStored(kind: Kind, record: WasteRecord): void {
    for (const field of GROUPS[kind] ?? []) {
      const text = String(fieldOf(record, field) ?? "");
      const places = this.spellings.get(`${kind} ${field} ${spellingKey(text)}`)?.places;
      if (places && !places.has(text)) places.set(text, `stored in ${record.id}`);
    }
  }

  *warnings(): Generator<string> {
    for (const [file, { first, count }] of this.ahead)
      yield `${file}: dates more than a year ahead: ${formatNumber(count)}, such as ${first}. Check the year.`;
    for (const { field, places } of this.spellings.values()) {
      const [one, other] = places.keys();
      if (one === undefined || other === undefined) continue;
      const pair = [one, other].map((text) => `${quoted(text)} (${places.get(text)})`).join(" and ");
      yield `${field} ${pair} differ only in ${differenceBetween(one, other)}, and may be counted apart.`;
    }
  }
}
