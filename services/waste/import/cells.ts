import { z } from "zod";
import { parseJson } from "../../http/replies.js";
import type { TextTable } from "../../import/tables.js";
import { dateReading } from "../../sources/files/cells/date-reading.js";
import { DATE_ORDERS, parseDate } from "../../sources/files/cells/dates.js";
import { parseNumber } from "../../sources/files/cells/numbers.js";
import { BLANK_TEXT, bare, isGap } from "../../sources/files/cells/reading.js";
import { snakeCase } from "../../text/words.js";
import { readUnit } from "../../units/spellings.js";
import { quoted } from "../record.js";
import type { Column } from "./columns.js";
import { dateClues, holdsCodes, isStoredNumber, type Spelling } from "./conventions.js";

/** A cell that can be read in two ways. `fault` says so, should the rest of the table not settle it. */
export class Doubt {
  constructor(readonly fault: string) {}
}

const MOST_KNOWN = 4000;
const ISO = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const YES = /^(true|t|yes|y|1|wahr|ja|vrai|oui|verdadero|s[ií])$/i;
const NO = /^(false|f|no|n|0|falsch|nein|faux|non|falso)$/i;
const Items = z.array(z.union([z.string(), z.number().transform(String)]));

/** Turns one table's cells into values. A cell that does not fit is given back as it is, for the schema to name. */
export class CellReader {
  /** Unset until a cell needs it. */
  spelling?: Spelling;
  /** The first waste code that got its zero back. */
  repaired?: string;
  /** Most columns repeat a few cells, and each of those is read once. */
  private readonly known = new Map<Column, Map<string, unknown>>();

  constructor(
    private readonly table: Pick<TextTable, "delimiter">,
    private readonly year: number,
  ) {}

  /** Undefined for a cell that says nothing. */
  read(cell: string, column: Column): unknown {
    const known = this.known.get(column) ?? new Map<string, unknown>();
    if (known.size === 0) this.known.set(column, known);
    const value = known.get(cell) ?? this.convert(cell, column);
    if (known.size < MOST_KNOWN && !(value instanceof Doubt)) known.set(cell, value);
    return value;
  }

  private convert(written: string, column: Column): unknown {
    const cell = /^[\w.+-]*$/.test(written) ? written : this.tidy(written, column);
    const isWords = column.type === "text" || column.type === "list";
    if (isWords ? BLANK_TEXT.test(cell) : cell === "" || (!/^[1-9]/.test(cell) && isGap(cell))) {
      if (column.type === "list") return column.required ? [] : undefined;
      return column.type === "text" && column.required && cell && !/(^|_)id$/.test(column.field) ? cell : undefined;
    }
    switch (column.type) {
      case "text":
        return holdsCodes(column) ? this.code(cell) : cell;
      case "choice":
        return /^[a-z_]+$/.test(cell) ? cell : snakeCase(cell.toLowerCase()) || cell;
      case "boolean":
        return YES.test(cell) ? true : NO.test(cell) ? false : cell;
      case "number":
        return this.number(cell, column);
      case "date":
        return this.date(cell);
      case "list":
        return this.list(cell, column);
      case "point":
        return parseJson(cell) ?? cell;
    }
  }

  private tidy(written: string, { type }: Column): string {
    if (type !== "text" && type !== "list") return bare(written);
    const cell = written
      .normalize("NFC")
      .replaceAll("\u00a0", " ")
      .replace(/\r\n?/g, "\n")
      .replace(/[\0\u200b]/g, "");
    return cell.trim().replace(/^="(.*)"$|^'([-+=@\d].*[^'])$/, "$1$2");
  }

  private code(cell: string): string | Doubt {
    if (!/^[1-9]\d{4}$/.test(cell)) return cell;
    if (!this.spelling) return new Doubt("may have lost a zero");
    if (!this.spelling.hasLongCodes) return cell;
    this.repaired ??= cell;
    return `0${cell}`;
  }

  private number(cell: string, { field }: Column): unknown {
    if (/^\d{1,15}(\.\d\d?)?$/.test(cell) || isStoredNumber(cell, this.table)) return Number(cell);
    const { values, unit } = parseNumber(cell) ?? {};
    if (!values) return cell;
    const [point = values[","], comma = point] = [values["."], values[","]];
    // No place on Earth lies at thousands of degrees.
    const isDegrees = field === "lat" || field === "lon";
    const mark = isDegrees ? (cell.includes(",") ? "," : ".") : this.spelling?.decimalMark;
    if (point !== comma && !mark) return new Doubt(`may be ${point} or ${comma}. Set catalogue.decimalMark`);
    const value = mark === "," ? comma : point;
    if (!unit) return value;
    if (unit === "%" && field.endsWith("confidence")) return Number(`${value}e-2`);
    const own = field === "percentage" ? "%" : readUnit(field.split("_").at(-1) ?? "")?.symbol;
    return unit === own ? value : cell;
  }

  private date(cell: string): string | Doubt {
    if (ISO.test(cell.replace(" ", "T")) && !cell.endsWith(" 00:00:00")) return cell.replace(" ", "T");
    if (parseDate(cell)?.isMonth) return cell;
    const orders = this.spelling?.dateOrder ? [this.spelling.dateOrder] : DATE_ORDERS;
    const readings = orders.flatMap(
      (dateOrder) => dateReading(new Map(), dateClues(this.year, { dateOrder }))?.read(cell) ?? [],
    );
    const [first, second] = new Set(readings);
    if (!first) return cell;
    if (second) return new Doubt(`may be ${first.slice(0, 10)} or ${second.slice(0, 10)}. Set catalogue.dateOrder`);
    const isDay = first.endsWith(" 00:00:00");
    return isDay ? first.slice(0, 10) : first.replace(" ", "T");
  }

  private list(cell: string, column: Column): unknown {
    const items = Items.safeParse(parseJson(cell)).data ?? this.split(cell);
    if (!items) return cell;
    const read = items
      .filter((item) => item.trim())
      .map((item) => (holdsCodes(column) ? this.code(item.trim()) : item));
    return read.find((item) => item instanceof Doubt) ?? read;
  }

  /** `a; b`, `a|b`, `a, b` or `['a', 'b']`. A comma parts items only where nothing else does. */
  private split(cell: string): string[] | undefined {
    const inner = /^\[(.*)\]$/s.exec(cell)?.[1] ?? cell;
    if (/^[[{]/.test(inner)) return undefined;
    return inner
      .split(/[;|\n]/.test(inner) ? /[;|\n]/ : ",")
      .map((item) => item.trim().replace(/^(["'])(.*)\1$/, "$2"));
  }
}

export const doubtText = ({ field }: Column, cell: string, { fault }: Doubt): string =>
  `${field} ${quoted(cell)} ${fault}`;
