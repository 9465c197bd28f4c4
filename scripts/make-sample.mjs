// Writes sample/. The data is made up, and the same on every run.
import { writeFileSync } from "node:fs";

let seed = 7;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = (items) => items[Math.floor(random() ** 1.4 * items.length)];
const save = (name, rows) => writeFileSync(new URL(`../sample/${name}`, import.meta.url), `${rows.join("\n")}\n`);

const depots = [
  ["D1", "Quayside", "Bristol", 900],
  ["D2", "Millbrook", "Leeds", 650],
  ["D3", "Kiln Lane", "Leeds", 400],
  ["D4", "Old Foundry", "Glasgow", 520],
];
const materials = [
  ["Cardboard", 2600, 0.09],
  ["Glass", 4100, 0.05],
  ["Steel", 5200, 0.21],
  ["Timber", 3300, 0.04],
  ["Textiles", 900, 0.32],
];
const hauliers = ["Redwing Haulage", "Fenland Freight", "Tern Transport"];

const pickups = Array.from({ length: 480 }, (_, index) => {
  const day = Math.floor(365 * (index / 480) ** 0.85);
  const date = new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10);
  const [material, typicalWeight, price] = pick(materials);
  const weight = Math.round((typicalWeight * (0.5 + random())) / 10) * 10;
  const value = (weight * price).toFixed(2);
  const rejected = random() < 0.08 ? "yes" : "no";
  return [`P${1001 + index}`, date, pick(depots)[0], material, pick(hauliers), weight, value, rejected];
});

save("depots.csv", ["depot_id,name,city,capacity_tonnes", ...depots]);
save("pickups.csv", ["pickup_id,date,depot_id,material,haulier,weight_kg,value_eur,rejected", ...pickups]);
