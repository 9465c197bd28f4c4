import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";

const ROWS = 1_000_000;
const ROUNDS = 3;
const REGIONS = ["Bohème", "Côte Nord", "Highlands", "Lakeside", "Old Town", "Südhafen"];
const DAYS = Array.from({ length: 1000 }, (_, day) => new Date(Date.UTC(2021, 0, 1 + day)).toISOString().slice(0, 10));

function sale(row, rows) {
  const mixed = Math.imul(row + 1, 2654435761) >>> 0;
  return {
    id: row + 1,
    day: DAYS[Math.floor((row / rows) * DAYS.length)],
    region: REGIONS[mixed % REGIONS.length],
    customer: `Customer ${mixed % 5003}`,
    quantity: mixed % 97 === 0 ? undefined : mixed % 40,
    cents: mixed % 2_000_000,
  };
}

const CLEAN = {
  encoding: "utf8",
  head: "id,date,region,customer,quantity,amount\n",
  line: ({ id, day, region, customer, quantity = "", cents }) =>
    `${id},${day},${region},${customer},${quantity},${(cents / 100).toFixed(2)}\n`,
  foot: () => "",
};

const money = (cents) =>
  `${(cents / 100)
    .toFixed(2)
    .replace(".", ",")
    .replace(/\B(?=(\d{3})+,)/g, ".")} EUR`;

/** The same sales in Latin-1, with a title, blank rows, N/A, stray case and spaces, local spellings and a total. */
const MESSY = {
  encoding: "latin1",
  head: "Sales report;;;;;\r\n;;;;;\r\nId;Date;Region;Customer;Quantity;Amount\r\n",
  line: ({ id, day, region, customer, quantity = "N/A", cents }) => {
    const place = id % 11 === 0 ? region.toUpperCase() : id % 13 === 0 ? ` ${region} ` : region;
    const cells = [id, day.split("-").reverse().join("/"), place, customer, quantity, money(cents)];
    return `${cells.join(";")}\r\n${id % 5000 === 0 ? ";;;;;\r\n" : ""}`;
  },
  foot: (cents) => `Total;;;;;${money(cents)}\r\n`,
};

function writeSales(path, rows, { encoding, head, line, foot }) {
  const file = openSync(path, "w");
  let [text, cents] = [head, 0];
  for (let row = 0; row < rows; row++) {
    const next = sale(row, rows);
    cents += next.cents;
    text += line(next);
    if (text.length > 1 << 20) {
      writeSync(file, text, null, encoding);
      text = "";
    }
  }
  writeSync(file, text + foot(cents), null, encoding);
  closeSync(file);
  return { path, total: cents / 100 };
}

/** From opening Assay to its first answer, which must be right. */
async function timeAnswer(createAssay, folder, { path, total }) {
  const started = performance.now();
  const assay = await createAssay({ home: join(folder, "load-home"), data: [path], offline: true, planner: "rules" });
  try {
    const answer = await assay.ask("Total amount");
    const elapsed = performance.now() - started;
    const cells = answer.data.find(({ id }) => id === answer.result)?.rows[0] ?? [];
    if (!cells.some((cell) => Math.abs(cell - total) < 1)) throw new Error(`${path}: not ${total}. ${answer.message}`);
    return elapsed;
  } finally {
    await assay.close();
  }
}

/** What mess and size add to the time of a load. Each time is the best of a few, taken in turns. */
export async function run({ createAssay, folder }) {
  const files = [
    writeSales(join(folder, "sales-small.csv"), ROWS / 10, CLEAN),
    writeSales(join(folder, "sales-clean.csv"), ROWS, CLEAN),
    writeSales(join(folder, "sales-messy.csv"), ROWS, MESSY),
  ];
  const best = files.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, file] of files.entries()) {
      best[index] = Math.min(best[index], await timeAnswer(createAssay, folder, file));
    }
  }
  const [small, clean, messy] = best;
  const compare = (name, time, base, target) => ({
    name,
    ratio: time / base,
    target,
    detail: `${Math.round(time)} ms against ${Math.round(base)} ms`,
  });
  return [
    compare("A messy million rows against clean ones", messy, clean, 3),
    compare("A million rows against a tenth of them", clean, small, 12),
  ];
}
