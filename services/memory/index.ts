import { setImmediate as afterAnswer } from "node:timers/promises";
import { AssayError } from "../../state/errors.js";
import type { EndedTurn } from "../../state/specialist.js";
import type { Services } from "../runtime.js";
import { patiently } from "../sources/patience.js";
import { DEFINITION, type Definition, definitionId, definitionOf, entityOf } from "./definition.js";
import { EPISODE, recordOf } from "./episode.js";
import { forgetDefinitions, forgetEpisodes, forgetThread, type Stores } from "./forget.js";
import { type Recalled, recallFrom, type Scope } from "./recall.js";

type Ground = Pick<Services, "settings" | "relationships" | "search">;

export type Forgetting =
  | { what: "term"; term: string }
  | { what: "thread"; thread: string }
  | ({ what: "questions" } & Scope)
  | { what: "definitions" | "everything" };

/** They are all read for each question. */
const MOST_DEFINITIONS = 200;
/** The longest that a read, or closing, waits for writes that are under way. */
const FLUSH_MS = 5000;

/** What is kept for each user beyond a thread: their questions, and their own words for things. */
export class Memory {
  private readonly writing = new Map<Promise<unknown>, string>();
  private latest = { timestamp: "", at: 0 };

  constructor(private readonly ground: Ground) {}

  /** Starts the writes once the caller has moved on. Later reads, and `flush`, wait for them. */
  record(turn: EndedTurn): Promise<void> {
    // Under a clock that stands still, a millisecond each keeps the questions in order.
    const at = turn.timestamp === this.latest.timestamp ? this.latest.at + 1 : Date.parse(turn.timestamp);
    this.latest = { timestamp: turn.timestamp, at };
    const write = async () => {
      await afterAnswer();
      const { space, index } = this.storesOf(turn.user);
      const { changes, entry } = recordOf(turn, at);
      await space.write(changes);
      await index.put([entry]);
    };
    return this.track(turn.user, write());
  }

  async recall(user: string, scope: Scope & { limit: number }): Promise<Recalled> {
    await this.flush(user);
    const { space, index } = this.storesOf(user);
    // The index is given up on soon enough to leave time for the relationship store.
    const search: typeof index.search = (wanted) => this.within(index.search(wanted), 0.5, "The search index");
    return this.within(recallFrom({ space, search }, scope));
  }

  async count(user: string): Promise<number> {
    await this.flush(user);
    return this.within(this.storesOf(user).space.count(EPISODE));
  }

  /** The latest first. */
  async definitions(user: string): Promise<Definition[]> {
    const found = this.storesOf(user).space.find({ kind: DEFINITION });
    return (await patiently(found, this.patience(Math.max(FLUSH_MS, this.ground.settings.timeoutMs)))).map(
      definitionOf,
    );
  }

  /** Gives the definition that it replaces. */
  async define(user: string, definition: Definition): Promise<Definition | undefined> {
    const known = await this.definitions(user);
    const replaced = known.find(({ phrase }) => definitionId(phrase) === definitionId(definition.phrase));
    if (!replaced && known.length >= MOST_DEFINITIONS)
      throw new AssayError(
        "declined",
        `You have ${MOST_DEFINITIONS} definitions, which is the limit. Forget one first.`,
      );
    await this.within(this.storesOf(user).space.write({ entities: [entityOf(definition)] }));
    return replaced;
  }

  /** Removes from both stores, and gives how many of each kind went. */
  forget(user: string, target: Forgetting): Promise<{ questions: number; definitions: number }> {
    const earlier = this.flush(user);
    const work = async () => {
      await earlier;
      const stores = this.storesOf(user);
      const gone = { questions: 0, definitions: 0 };
      if (target.what === "thread") gone.questions = await forgetThread(stores, target.thread);
      if (target.what === "questions") gone.questions = await forgetEpisodes(stores, target);
      if (target.what === "everything") gone.questions = await forgetEpisodes(stores, {});
      if (target.what === "term") gone.definitions = await forgetDefinitions(stores, [definitionId(target.term)]);
      if (target.what === "definitions" || target.what === "everything")
        gone.definitions = await forgetDefinitions(stores);
      return gone;
    };
    return this.track(user, work());
  }

  /** Waits for the writes that are under way, for one user or for all. It never fails, nor waits long. */
  async flush(user?: string): Promise<void> {
    const open = [...this.writing].flatMap(([write, owner]) => (user === undefined || owner === user ? write : []));
    if (open.length === 0) return;
    const longest = user === undefined ? FLUSH_MS : Math.min(FLUSH_MS, this.ground.settings.timeoutMs / 4);
    await patiently(Promise.allSettled(open), this.patience(longest)).catch(() => undefined);
  }

  private storesOf(user: string): Stores {
    const name = `memory:${user}`;
    return { space: this.ground.relationships.space(name), index: this.ground.search.space(name) };
  }

  private track<T>(user: string, work: Promise<T>): Promise<T> {
    const timeoutMs = Math.max(FLUSH_MS, this.ground.settings.timeoutMs);
    const write: Promise<T> = patiently(work, this.patience(timeoutMs)).finally(() => this.writing.delete(write));
    this.writing.set(write, user);
    return write;
  }

  private within<T>(work: Promise<T>, share = 1, source?: string): Promise<T> {
    return patiently(work, this.patience(this.ground.settings.timeoutMs * share, source));
  }

  private patience(timeoutMs: number, source = "Memory") {
    // Nothing but a caller's own wait may keep the process alive for a store that hangs.
    return { source, timeoutMs, working: () => false, background: timeoutMs > FLUSH_MS };
  }
}

const memories = new WeakMap<object, Memory>();

/** The specialist and the routes over the same stores share one, so that each sees the other's writes. */
export function memoryOf(ground: Ground): Memory {
  const memory = memories.get(ground.relationships) ?? new Memory(ground);
  memories.set(ground.relationships, memory);
  return memory;
}
