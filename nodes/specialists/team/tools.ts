import { z } from "zod";
import { chainAbove, type Directory, openDirectory, topOf } from "../../../services/people/directory.js";
import { identify } from "../../../services/people/identify.js";
import { detail, detailsOf, HOW_TO_IMPORT, REPORTS_TO } from "../../../services/people/person.js";
import type { Entity, Reached, RelationshipStore } from "../../../services/relationships/contract.js";
import { formatNumber } from "../../../services/text/prose.js";
import { AssayError } from "../../../state/errors.js";
import { defineTool, type Result, type Tool, type ToolContext } from "../../../state/specialist.js";
import type { Rows } from "../../../state/table.js";
import { cypherTool } from "./cypher.js";
import { suits } from "./suits.js";

const Person = z.string().trim().min(1).max(200).describe("A name, first name, id or email, as the user wrote it");
const Levels = z.number().int().min(1);
const DOWN = { type: REPORTS_TO, direction: "in" } as const;

/** `managerOf` gives the name of the manager of one of the people. */
function tableOf<Row extends Omit<Reached, "via">>(found: Row[], managerOf: (row: Row) => string | undefined): Rows {
  const details = detailsOf(found.map(({ entity }) => entity));
  const columns = ["name", "title", "manager", "level", ...details].map((name) => ({ name, role: "label" as const }));
  const rows = found.map((row) => {
    const cells = [row.entity.name, detail(row.entity, "title") ?? null, managerOf(row) ?? null, row.depth];
    for (const key of details) cells.push(detail(row.entity, key) ?? null);
    return cells;
  });
  return { columns, rows };
}

const cycleAt = ({ name }: Entity) =>
  `The reporting lines form a cycle: ${name} is above and below the same people. Correct a manager, and import again.`;

export function teamTools(store: RelationshipStore): Tool[] {
  function tool<Input>(
    name: string,
    description: string,
    input: z.ZodType<Input>,
    read: (input: Input, directory: Directory, context: ToolContext) => Promise<Result>,
  ): Tool {
    async function run(given: Input, context: ToolContext): Promise<Result> {
      const directory = await openDirectory(store, context.data);
      if (!directory) throw new AssayError("declined", `I don't know who reports to whom. ${HOW_TO_IMPORT}`);
      return { ...(await read(given, directory, context)), source: directory.source };
    }
    return defineTool({ name, description, input, effect: "read", analyses: true, suits, run });
  }

  return [
    tool(
      "team_members",
      "The people below a person: name, title, manager, level. depth 1 is their team, or direct reports. Leave depth out for everyone below.",
      z.strictObject({ person: Person, depth: Levels.optional(), include_self: z.boolean().optional() }),
      async ({ person, depth, include_self }, directory, { settings }) => {
        const head = await identify(directory, person);
        const { space } = directory;
        const { reached, cycle, complete } = await space.walk(head.id, { ...DOWN, depth, limit: settings.maxRows });
        const deeper =
          depth && complete && (await space.walk(head.id, { ...DOWN, depth: depth + 1, limit: reached.length + 1 }));
        const more = deeper && deeper.reached.length > reached.length;
        const above = include_self || depth ? await chainAbove(directory, head) : undefined;
        const names = new Map([[head.id, head.name]]);
        for (const { entity } of reached) names.set(entity.id, entity.name);
        const self = include_self ? [{ entity: head, depth: 0, via: head.id }] : [];
        const reach = depth === 1 ? "directly" : depth ? `within ${depth} levels` : "at any depth";
        return {
          table: tableOf([...self, ...reached], (row) => (row.depth > 0 ? names.get(row.via) : above?.chain[0]?.name)),
          complete,
          interpretation: `The people who report to ${head.name} ${reach}${include_self ? `, and ${head.name}` : ""}`,
          warnings: [
            ...(cycle || above?.loop?.id === head.id ? [cycleAt(head)] : []),
            ...(more ? [`More people are further down: ask for ${head.name}'s whole team.`] : []),
          ],
        };
      },
    ),
    tool(
      "team_manager",
      "A person's manager. level 2 is the manager's manager. chain gives everyone above them, the nearest first.",
      z.strictObject({ person: Person, chain: z.boolean().optional(), level: Levels.optional() }),
      async ({ person, chain: whole, level = 1 }, directory) => {
        const start = await identify(directory, person);
        const { chain, loop } = await chainAbove(directory, start);
        const above = chain.map((entity, index) => ({ entity, depth: index + 1 }));
        const shown = whole ? above : above.slice(level - 1, level);
        return {
          table: tableOf(shown, ({ depth }) => (chain[depth] ?? loop)?.name),
          interpretation: whole
            ? `Everyone above ${start.name}`
            : start.name + "'s manager".repeat(Math.min(level, 30)),
          warnings: loop ? [cycleAt(loop)] : [],
        };
      },
    ),
    tool(
      "team_peers",
      "The other people who have a person's manager.",
      z.strictObject({ person: Person }),
      async ({ person }, directory) => {
        const start = await identify(directory, person);
        const [manager] = (await chainAbove(directory, start)).chain;
        const reached = manager ? (await directory.space.walk(manager.id, { ...DOWN, depth: 1 })).reached : [];
        const others = reached.filter(({ entity }) => entity.id !== start.id);
        return {
          table: tableOf(others, () => manager?.name),
          interpretation: `The others who have ${start.name}'s manager`,
          warnings: manager ? [] : [`${start.name} has no manager on record.`],
        };
      },
    ),
    tool(
      "team_reports_to",
      "Whether person reports to manager: directly, indirectly or no.",
      z.strictObject({ person: Person, manager: Person }),
      async ({ person, manager }, directory) => {
        const [low, high] = [await identify(directory, person), await identify(directory, manager)];
        const { chain, loop } = await chainAbove(directory, low);
        const at = chain.findIndex(({ id }) => id === high.id);
        const reports = at < 0 ? "no" : at === 0 ? "directly" : "indirectly";
        const columns = ["name", "to", "reports", "manager"].map((name) => ({ name }));
        return {
          table: { columns, rows: [[low.name, high.name, reports, chain[0]?.name ?? null]] },
          interpretation: `Whether ${low.name} reports to ${high.name}, at any depth`,
          warnings: loop ? [cycleAt(loop)] : [],
        };
      },
    ),
    tool("team_top", "The people at the top, who have no manager.", z.strictObject({}), async (_, directory) => {
      const { heads, alone } = await topOf(directory);
      return {
        table: tableOf(
          heads.map((entity) => ({ entity, depth: 0 })),
          () => undefined,
        ),
        interpretation: "The people who have reports and no manager",
        warnings: [
          ...(heads.length === 0 ? ["The reporting lines form a cycle. Correct a manager, and import again."] : []),
          ...(alone > 0 ? [`People with neither a manager nor reports are left out: ${formatNumber(alone)}.`] : []),
        ],
      };
    }),
    ...(store.cypher ? [cypherTool(store, store.cypher.bind(store))] : []),
  ];
}
