import type { WasteRecord } from "../../../state/waste.js";

// Every name here is invented. The telephone numbers are in ranges that Germany reserves for fiction.

/** Codes are those of the European List of Waste. */
export const STREAMS = {
  plastic: { code: "150102", description: "Plastic packaging", hazards: ["PVC", "Solvent"] },
  paper: { code: "200101", description: "Paper and cardboard", hazards: ["Mineral oil", "PVC"] },
  metal: { code: "170405", description: "Iron and steel", hazards: ["Lead", "Mineral oil"] },
  electronic: {
    code: "200136",
    description: "Discarded electrical equipment",
    hazards: ["Mercury", "Lithium", "Lead"],
  },
  organic: { code: "200108", description: "Kitchen and canteen waste", hazards: ["PVC", "Mineral oil"] },
  industrial: { code: "191212", description: "Residues of mechanical treatment", hazards: ["Solvent", "Lead"] },
} as const;
export type Stream = keyof typeof STREAMS;

export const HAZARDS = {
  PVC: { ppm: 420, item: "Pipe offcuts", explosive: "low", so2: "low", hcl: "high" },
  Solvent: { ppm: 260, item: "Paint tins", explosive: "high", so2: "low", hcl: "medium" },
  "Mineral oil": { ppm: 340, item: "Oily rags", explosive: "medium", so2: "high", hcl: "low" },
  Lead: { ppm: 120, item: "Starter battery", explosive: "low", so2: "medium", hcl: "low" },
  Mercury: { ppm: 14, item: "Fluorescent tubes", explosive: "low", so2: "low", hcl: "low" },
  Lithium: { ppm: 75, item: "Power tool cells", explosive: "high", so2: "low", hcl: "low" },
} as const;

/** Declared by no contract. */
export const STRAY = { code: "170802", description: "Gypsum-based building materials" };

export const SLIPPING_CARRIER = "Grauwolf Haulage";
export const OTHER_CARRIERS = ["Kranich Cargo", "Ottermann Transit", "Silberpappel Freight"] as const;
export const INSPECTORS = ["Ilka Brandvold", "Tarek Osterloh", "Wiebke Zanetti", "Milo Achterberg"] as const;

const PHONES = { Berlin: "30 23125", Hamburg: "40 66969", Munich: "89 99998", Cologne: "221 4710" };
type City = keyof typeof PHONES;

const contact = (name: string, city: City, line: number) => ({
  contact_email: `office@${name.toLowerCase().replaceAll(" ", "-")}.example`,
  contact_phone: `+49 ${PHONES[city]}${line}`,
});

type Site = [string, City, WasteRecord<"facilities">["type"], capacity: number, load: number, lat: number, lon: number];
const SITES: Site[] = [
  ["Falkenried Yard", "Berlin", "sorting", 800, 752, 52.54, 13.21],
  ["Moorlake Works", "Berlin", "processing", 1200, 870, 52.46, 13.53],
  ["Tidekamp Depot", "Hamburg", "sorting", 950, 560, 53.52, 10.03],
  ["Kiesanger Plant", "Munich", "processing", 1100, 715, 48.2, 11.62],
  ["Erlenbruch Pit", "Cologne", "disposal", 2400, 1130, 50.99, 6.92],
];

const FIRMS: [string, City, WasteRecord<"waste_producers">["type"]][] = [
  ["Quellhorst Bottling", "Berlin", "industrial"],
  ["Lindwurm Printers", "Berlin", "commercial"],
  ["Amselgrund Borough", "Berlin", "municipal"],
  ["Funkenflug Devices", "Berlin", "industrial"],
  ["Nebelkai Shipyard", "Hamburg", "industrial"],
  ["Zirbelhof Markets", "Munich", "commercial"],
  ["Tiegelbach Foundry", "Cologne", "industrial"],
];

/** `ends` is in days from today, and `share` is the contract's part of the traffic. */
export const DEALS: {
  producer: number;
  facility: number;
  streams: [Stream, ...Stream[]];
  limit: number;
  ends: number;
  share: number;
}[] = [
  { producer: 1, facility: 1, streams: ["plastic"], limit: 6000, ends: 210, share: 3 },
  { producer: 2, facility: 1, streams: ["paper", "plastic"], limit: 5000, ends: 12, share: 2 },
  { producer: 3, facility: 2, streams: ["organic", "paper"], limit: 8000, ends: 150, share: 3 },
  { producer: 4, facility: 2, streams: ["electronic", "metal"], limit: 4000, ends: 95, share: 2 },
  { producer: 5, facility: 3, streams: ["metal", "plastic"], limit: 9000, ends: 26, share: 3 },
  { producer: 2, facility: 3, streams: ["paper"], limit: 5000, ends: -45, share: 1 },
  { producer: 6, facility: 4, streams: ["organic", "plastic"], limit: 6000, ends: 175, share: 2 },
  { producer: 4, facility: 4, streams: ["electronic"], limit: 3500, ends: -24, share: 1 },
  { producer: 7, facility: 5, streams: ["industrial", "metal"], limit: 9500, ends: 54, share: 2 },
  { producer: 5, facility: 5, streams: ["industrial"], limit: 8000, ends: 120, share: 1 },
  { producer: 6, facility: 5, streams: ["industrial"], limit: 7000, ends: 260, share: 0 },
];

export function statusOf({ ends, share }: (typeof DEALS)[number]): WasteRecord<"contracts">["status"] {
  if (ends < 0) return "expired";
  return share > 0 ? "active" : "suspended";
}

export const facilities = (): WasteRecord<"facilities">[] =>
  SITES.map(([name, location, type, capacity_tons, current_load_tons, lat, lon], index) => {
    const accepted = new Set<string>(DEALS.flatMap((deal) => (deal.facility === index + 1 ? deal.streams : [])));
    return {
      id: `F${index + 1}`,
      name,
      location,
      type,
      capacity_tons,
      current_load_tons,
      coordinates: { lat, lon },
      accepted_waste_types: [...accepted],
      rejected_waste_types: Object.keys(STREAMS).filter((stream) => !accepted.has(stream)),
      ...contact(name, location, 101 + index),
      operating_hours: "06:00-20:00",
    };
  });

export const producers = (): WasteRecord<"waste_producers">[] =>
  FIRMS.map(([name, location, type], index) => ({
    id: `P${index + 1}`,
    name,
    type,
    location,
    ...contact(name, location, 201 + index),
    license_number: `WL-${4101 + index}`,
    active_contracts: DEALS.filter((deal) => deal.producer === index + 1 && statusOf(deal) === "active").length,
  }));
