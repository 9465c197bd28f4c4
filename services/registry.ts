import { setTimeout as sleep } from "node:timers/promises";
import { AssayError, faultOf } from "../state/errors.js";
import type { Specialist, Tool } from "../state/specialist.js";
import { patiently } from "./sources/patience.js";

export interface Offer {
  tool: Tool;
  specialist: Specialist;
}

interface Offers {
  offers: Offer[];
  problems: string[];
}

const START_WAIT_MS = 10_000;

/** The specialists and their tools. */
export class Registry {
  private readonly found = new Map<Specialist, Promise<Tool[]>>();
  private readonly slow = new Set<Specialist>();

  constructor(
    readonly specialists: Specialist[],
    private readonly timeoutMs: number,
  ) {
    const declared = specialists.flatMap(({ tools }) => (Array.isArray(tools) ? tools : []));
    const twice = declared.find((tool, index) => declared.findIndex(({ name }) => name === tool.name) < index);
    if (twice) throw new AssayError("bad_setting", `Two tools are named "${twice.name}". Rename one of them.`);
  }

  /** A specialist that fails to find its tools costs only its own, and is asked again next time. */
  offers(): Promise<Offers> {
    return gather(this.specialists, (each) => (each.prefix ? this.briefly(each) : this.toolsOf(each)));
  }

  /** The offers that need no other program. */
  ownOffers(): Promise<Offers> {
    const own = this.specialists.filter(({ prefix }) => !prefix);
    return gather(own, (specialist) => this.toolsOf(specialist));
  }

  /** Declared tools are found without waking the specialists that look for theirs, and no name wakes another's program. */
  async find(name: string): Promise<Offer> {
    for (const specialist of this.specialists) {
      const tool = Array.isArray(specialist.tools) && specialist.tools.find((tool) => tool.name === name);
      if (tool) return { tool, specialist };
    }
    const named = this.specialists.filter(({ prefix }) => prefix && name.startsWith(prefix));
    const { offers, problems } = await (named.length > 0
      ? gather(named, (each) => this.toolsOf(each))
      : this.ownOffers());
    const offer = offers.find(({ tool }) => tool.name === name);
    if (offer) return offer;
    if (problems.length > 0) throw new AssayError("unavailable", problems.join(" "));
    const names = offers.map(({ tool }) => tool.name).join(", ");
    throw new AssayError("bad_query", `There is no tool "${name}". The tools are: ${names}.`);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.specialists.map(async (specialist) => specialist.close?.()));
  }

  private toolsOf(specialist: Specialist): Promise<Tool[]> {
    const { name, tools, prefix } = specialist;
    if (Array.isArray(tools)) return Promise.resolve(tools);
    const patience = { source: name, timeoutMs: this.timeoutMs, working: () => false, background: false };
    const list = this.found.get(specialist) ?? patiently(tools(), patience);
    if (!prefix) this.found.set(specialist, list);
    list.catch(() => this.found.delete(specialist));
    return list;
  }

  /** A program that is slow to start holds up one question. Later ones go on without it until it is there. */
  private async briefly(specialist: Specialist): Promise<Tool[]> {
    const list = this.toolsOf(specialist);
    const wait = this.slow.has(specialist) ? 0 : Math.min(START_WAIT_MS, this.timeoutMs / 2);
    const waiting = new AbortController();
    const late = sleep(wait, undefined, { signal: waiting.signal });
    const tools = await Promise.race([list, late]).finally(() => waiting.abort());
    if (tools) return tools;
    this.slow.add(specialist);
    throw new AssayError("unavailable", "It has not answered yet. Ask again in a moment.");
  }
}

async function gather(specialists: Specialist[], toolsOf: (of: Specialist) => Promise<Tool[]>): Promise<Offers> {
  const problems: string[] = [];
  const lists = await Promise.all(
    specialists.map(async (specialist) => {
      try {
        return (await toolsOf(specialist)).map((tool) => ({ tool, specialist }));
      } catch (error) {
        problems.push(`The ${specialist.name} specialist is unavailable: ${faultOf(error).message}`);
        return [];
      }
    }),
  );
  return { offers: lists.flat(), problems };
}
