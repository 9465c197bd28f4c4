import { chainAbove, type Directory, openDirectory, topOf } from "../../../../services/people/directory.js";
import { labelOf, matching, nearest, sharedName, unknownName } from "../../../../services/people/identify.js";
import { detail, HOW_TO_IMPORT, STAFF } from "../../../../services/people/person.js";
import type { Entity, RelationshipStore } from "../../../../services/relationships/contract.js";
import { fold, listOf } from "../../../../services/text/words.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { Unsettled } from "../../../../state/errors.js";
import type { Step } from "../../../../state/plan.js";
import type { Data } from "../../../../state/source.js";
import type { SlotDoubt, WorkflowContext } from "../../../../state/workflow.js";
import { questionFor, type Request, type Who } from "./request.js";

const LINES = /\b(?:manag\w+|mgr|boss|supervisor|reports? ?to|team|lead|leader|coach|owner)\b/;
const SAMPLE = `These people are the bundled sample. ${HOW_TO_IMPORT}`;

const otherTables = ({ tables }: Catalogue) =>
  tables.filter(({ name, specialist }) => specialist !== "team" || !name.startsWith(STAFF));

/** Whether a table of the user's may itself say who works for whom. */
const holdsLines = (catalogue: Catalogue) =>
  !catalogue.sample &&
  otherTables(catalogue).some(({ name, columns }) =>
    [name, ...columns.map((column) => column.name)].some((each) => LINES.test(fold(each).replace(/s$/, ""))),
  );

async function isInTables(name: string, data: Data): Promise<boolean> {
  const tables = otherTables(await data.catalogue());
  const words = tables.flatMap((table) => [table, ...table.columns].flatMap(({ name, label }) => [name, label]));
  if (words.some((word) => fold(word) === fold(name))) return true;
  return (await data.findValues([name])).some(({ table }) => tables.some((each) => each.name === table));
}

interface Search {
  directory: Directory;
  request: Request;
  data: Data;
  /** The user's own words. */
  text: string;
}

/** A label that means one person, a question back, or undefined if the name is not a person's. */
async function settle(role: "who" | "other", who: Who, search: Search): Promise<string | SlotDoubt | undefined> {
  const { directory, request, data, text } = search;
  const { name, up } = who;
  const asking = (
    { message, alternatives }: Pick<Unsettled, "message" | "alternatives">,
    among: Entity[] = [],
  ): SlotDoubt => {
    const start = name ? text.lastIndexOf(name) : -1;
    const choices = alternatives.options.map((label, index) => {
      // A reply picks a choice by any words of its label, such as "the driver".
      const [person] = label.endsWith(")") ? [] : among.slice(index);
      const job = person ? ["title", "department"].flatMap((key) => detail(person, key) ?? []).join(", ") : "";
      return {
        label: job ? `${label} (${job})` : label,
        question: questionFor({ ...request, [role]: { name: label, up } }),
      };
    });
    const span = name && start >= 0 ? { start, end: start + name.length } : undefined;
    return { doubt: { message: directory.sample ? `${message} ${SAMPLE}` : message, span, choices } };
  };

  const found = name ? await matching(directory, name) : (await topOf(directory)).heads;
  const [person] = found;
  // A part of a person's name yields to a table that has those very words, and a column for managers or teams.
  const isPart = name && person && !found.some((each) => fold(each.name) === fold(name));
  if (isPart && holdsLines(await data.catalogue()) && (await isInTables(name, data))) return undefined;
  if (name && found.length > 1) return asking(sharedName(name, found), found);
  if (found.length > 1 || (!name && !person)) {
    const options = await Promise.all(found.slice(0, 8).map((head) => labelOf(directory, head)));
    const message = `No one person is at the top. Whom do you mean${person ? `: ${listOf(options, "disjunction")}` : ""}?`;
    return asking({ message, alternatives: { options, lead: "" } });
  }
  if (person) {
    const above = up > 0 ? (await chainAbove(directory, person)).chain[up - 1] : person;
    const message = `${person.name} has no manager${"'s manager".repeat(Math.max(0, up - 1))} on record.`;
    return above ? labelOf(directory, above) : { doubt: { message } };
  }
  if (!name || / (?:in|from) /.test(name) || (await isInTables(name, data))) return undefined;
  if (request.loose && !/^\p{Lu}/u.test(name)) return undefined;
  const { labels, close } = await nearest(directory, name);
  if (!close && holdsLines(await data.catalogue())) return undefined;
  // A name that is like nobody's may be that of a club or a firm, which a model can place.
  return { ...asking(unknownName(name, labels)), forModel: !close };
}

async function withoutPeople({ who, other, loose }: Request, data: Data): Promise<SlotDoubt | undefined> {
  const catalogue = await data.catalogue();
  if (loose || catalogue.problems.length > 0 || holdsLines(catalogue)) return undefined;
  for (const name of [who.name, other?.name]) if (name && (await isInTables(name, data))) return undefined;
  return { doubt: { message: `I don't know who reports to whom. ${HOW_TO_IMPORT}` }, forModel: true };
}

export async function plan(
  store: RelationshipStore,
  request: Request,
  { data, firstId: id, request: text }: WorkflowContext,
): Promise<Step[] | SlotDoubt | undefined> {
  const { kind, who, other, depth, self } = request;
  const directory = await openDirectory(store, data);
  if (!directory) return withoutPeople(request, data);
  // Where a table has teams of its own, "Ann's team" may be the one that she is in.
  const { tables } = await data.catalogue();
  const hasTeams = tables.some(({ columns }) => columns.some(({ label }) => /^team(?: name| id)?$/.test(label)));
  if (directory.table && hasTeams && /\bteam/i.test(text)) return undefined;
  if (kind === "top") return [{ id, tool: "team_top", params: {} }];
  if ([who, other].some((each) => /^(?:i|me|my|myself)$/i.test(each?.name ?? ""))) {
    return {
      doubt: { message: "I don't know which of the people you are. Ask again with your name." },
      forModel: true,
    };
  }

  const search = { directory, request, data, text };
  const person = await settle("who", kind === "manager" ? { ...who, up: 0 } : who, search);
  if (typeof person !== "string") return person;
  const step = (tool: string, params = {}) => [{ id, tool, params: { person, ...params } }];
  if (kind === "members") return step("team_members", { ...(depth && { depth }), ...(self && { include_self: true }) });
  if (kind === "manager") return step("team_manager", who.up > 0 ? { level: who.up + 1 } : {});
  if (kind === "chain") return step("team_manager", { chain: true });
  if (!other) return step("team_peers");
  const manager = await settle("other", other, search);
  return typeof manager === "string" ? step("team_reports_to", { manager }) : manager;
}
