import { AssayError, faultOf } from "../state/errors.js";
import type { Specialist, Tool } from "../state/specialist.js";
import { patiently } from "./sources/patience.js";

export interface Offer {
  tool: Tool;
  specialist: Specialist;
}

/** The specialists and their tools. */
export class Registry {
  private readonly found = new Map<Specialist, Promise<Tool[]>>();

  constructor(
    readonly specialists: Specialist[],
    private readonly timeoutMs: number,
  ) {
    const declared = specialists.flatMap(({ tools }) => (Array.isArray(tools) ? tools : []));
    const twice = declared.find((tool, index) => declared.findIndex(({ name }) => name === tool.name) < index);
    if (twice) throw new AssayError("bad_setting", `Two tools are named "${twice.name}". Rename one of them.`);
  }

  /** A specialist that fails to find its tools costs only its own, and is asked again next time. */
  async offers(): Promise<{ offers: Offer[]; problems: string[] }> {
    const problems: string[] = [];
    const lists = await Promise.all(
      this.specialists.map(async (specialist) => {
        try {
          return (await this.toolsOf(specialist)).map((tool) => ({ tool, specialist }));
        } catch (error) {
          this.found.delete(specialist);
          problems.push(`The ${specialist.name} specialist is unavailable: ${faultOf(error).message}`);
          return [];
        }
      }),
    );
    return { offers: lists.flat(), problems };
  }

  /** Declared tools are found without waking the specialists that look for theirs. */
  async find(name: string): Promise<Offer> {
    for (const specialist of this.specialists) {
      const tool = Array.isArray(specialist.tools) && specialist.tools.find((tool) => tool.name === name);
      if (tool) return { tool, specialist };
    }
    const { offers, problems } = await this.offers();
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
    const { name, tools } = specialist;
    const patience = { source: name, timeoutMs: this.timeoutMs, working: () => false, background: false };
    const list =
      this.found.get(specialist) ?? (Array.isArray(tools) ? Promise.resolve(tools) : patiently(tools(), patience));
    this.found.set(specialist, list);
    return list;
  }
}
