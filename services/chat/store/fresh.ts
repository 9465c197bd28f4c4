import type { Fact, Message } from "../../../state/chat.js";

/** Bounds the memory. What comes past it is read back from the store. */
const MOST_CHARACTERS = 40_000_000;

interface Held {
  message: Message;
  facts?: Fact[];
  characters: number;
}

/**
 * The messages that this process added and has not yet indexed, which spares each stage reading them back. It holds
 * for one version of the store, and follows only this process's own additions: any other change empties it.
 */
export class Fresh {
  private version: string | undefined;
  private characters = 0;
  private readonly held = new Map<number, Held>();

  /** After a write that changed no message or fact that is held, and led from one version to the other. */
  follow(from: string | undefined, to: string): void {
    if (this.version !== from) this.clear();
    this.version = to;
  }

  hold(key: number, message: Message, characters: number): void {
    if (this.characters + characters > MOST_CHARACTERS) return;
    this.characters += characters;
    this.held.set(key, { message, characters });
  }

  holdFacts(keys: number[], facts: { key: number; fact: Fact }[]): void {
    for (const key of keys) {
      const held = this.held.get(key);
      if (held) held.facts = [];
    }
    for (const { key, fact } of facts) this.held.get(key)?.facts?.push(fact);
  }

  /** Undefined unless it has them all. */
  all(version: string | undefined, keys: number[]): Held[] | undefined {
    if (version !== this.version) return undefined;
    const found = keys.map((key) => this.held.get(key));
    return found.every((held) => held !== undefined) ? found : undefined;
  }

  release(keys: number[]): void {
    for (const key of keys) {
      this.characters -= this.held.get(key)?.characters ?? 0;
      this.held.delete(key);
    }
  }

  clear(): void {
    this.release([...this.held.keys()]);
  }
}
