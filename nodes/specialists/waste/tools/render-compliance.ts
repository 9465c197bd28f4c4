import { valueAt } from "../../../../services/text/cells.js";
import { formatLabel, name, series } from "../../../../services/text/prose.js";
import { totalOf } from "../../../../services/text/tallies.js";
import { firstFew } from "../../../../services/text/words.js";
import type { Violation } from "../../../../services/waste/compliance.js";
import type { Prose } from "../../../../state/evidence.js";
import type { Table } from "../../../../state/table.js";
import { wordsAt } from "./cells.js";
import { BETWEEN_IDS, breachColumn } from "./tables.js";

export function renderCheck(table: Table): Prose[] {
  const [shipment, contract] = ["shipment_id", "contract_id"].map((column) => name(String(valueAt(table, 0, column))));
  const verdicts: Record<string, Prose> = {
    compliant: [
      " is compliant with contract ",
      contract ?? "",
      ": its date, weight and waste codes are all within it.",
    ],
    non_compliant: [" is not compliant with contract ", contract ?? "", "."],
    unverified: [
      " cannot be fully checked against contract ",
      contract ?? "",
      ": nothing breaks it, but no load shows what the shipment held.",
    ],
    no_contract: " has no contract between its producer and its facility, so there is nothing to check it against.",
  };
  const source = { kind: "note" as const, description: "from the check against the contract", table: table.id };
  const texts = [...table.rows.map((_, row) => valueAt(table, row, "detail")), valueAt(table, 0, "advice")];
  return [
    ["Shipment ", shipment ?? "", verdicts[String(valueAt(table, 0, "compliance_status"))] ?? "."],
    ...texts.flatMap((text) => (typeof text === "string" ? { text, source } : [])),
  ];
}

const OTHERS = {
  non_compliant: "in breach",
  unverified: "unverified for lack of a load",
  no_contract: "with no contract",
};

/** The rows come with the lowest rate first. */
export function renderReport(table: Table, { date_from, date_to }: Record<string, unknown>, items: number): Prose[] {
  const end = (word: string, date: unknown) => (date ? [` ${word} `, name(formatLabel(date))] : "");
  const shipments = [" shipments", end("from", date_from), end(date_from ? "to" : "up to", date_to)];
  const rows = table.rows.flatMap((_, row) => (valueAt(table, row, "total_shipments") ? row : []));
  const at = (row: number, column: string) => wordsAt(table, row, column);
  const one = table.row_count === 1;
  if (rows.length === 0)
    return [one ? [at(0, "producer_name"), " has no", shipments, "."] : ["There are no", shipments, "."]];
  const total = (column: string) => (one ? at(0, column) : totalOf(table, column));
  const others = Object.entries(OTHERS).filter(([column]) => rows.some((row) => valueAt(table, row, column)));
  const rest =
    others.length > 0
      ? [["The rest: ", series(others.map(([column, words]) => [total(column), ` ${words}`])), "."]]
      : [];
  const share = [total("compliant"), " of ", total("total_shipments"), shipments, " kept to their contract"];
  if (one)
    return [
      ["For ", at(0, "producer_name"), ", ", share, " (", at(0, "compliance_rate_percent"), ")."],
      ...rest,
      ...breaches(table, items),
    ];
  const lowest = rows
    .slice(0, items)
    .map((row) => [
      at(row, "producer_name"),
      " at ",
      at(row, "compliance_rate_percent"),
      " (",
      at(row, "compliant"),
      " of ",
      at(row, "total_shipments"),
      ")",
    ]);
  return [["Over all producers, ", share, "."], ...rest, ["From the lowest rate up: ", series(lowest), "."]];
}

const BREACHES: Record<Violation["type"], string> = {
  lapsed: "After the contract ended",
  early: "Before the contract began",
  suspended: "Under a suspended contract",
  overweight: "Overweight",
  undeclared: "With undeclared waste",
  undeclared_in_load: "With a code outside the contract detected in a load",
  undeclared_label: "Labelled with a code outside the contract",
  load_mismatch: "With a load recorded as not matching",
};

function breaches(table: Table, items: number): Prose[] {
  return Object.entries(BREACHES).flatMap(([type, words]) => {
    const listed = valueAt(table, 0, breachColumn(type));
    if (typeof listed !== "string") return [];
    return [[`${words}: `, series(firstFew(listed.split(BETWEEN_IDS).map(name), items)), "."]];
  });
}
