/** Some models embed a search otherwise than what is searched. */
export type Purpose = "query" | "document";

/** One embedding model. Making it does no I/O and loads no client. */
export interface Provider {
  name: string;
  /** True when a call reaches no other machine. */
  local: boolean;
  /** What to do when the key is refused. */
  keyAdvice: string;
  /** The most texts in one call. */
  batch: number;
  /** Gives a list of numbers for each text, which the caller checks. */
  embed(texts: string[], purpose: Purpose, signal: AbortSignal): Promise<unknown>;
}

export type MakeProvider = (
  id: string,
  context: { env: NodeJS.ProcessEnv; home: string; offline: boolean },
) => Provider;
