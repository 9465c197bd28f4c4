import { z } from "zod";
import type { RunEvent } from "../../../state/run.js";
import type { Mode } from "./run-request.js";

export interface Part {
  event: string;
  data: unknown;
}

/** `recall` repeats the question and `respond` gives the checked text. A model's words in any other node are a draft. */
const Checked = z.tuple([z.unknown(), z.object({ langgraph_node: z.enum(["recall", "respond"]) })]);
const WithMessages = z.object({ messages: z.array(z.looseObject({ id: z.string().optional() })) });

/** Parsing keeps what names the checkpoint, and drops LangGraph's internals. */
const Place = z.object({
  configurable: z.object({ thread_id: z.string(), checkpoint_id: z.string(), checkpoint_ns: z.string().default("") }),
});
const Snapshot = z.looseObject({ config: Place, parentConfig: Place.optional().catch(undefined) });
const DebugCheckpoint = z.looseObject({ type: z.literal("checkpoint"), payload: Snapshot });
const Summary = z.object({ values: z.unknown(), metadata: z.unknown(), next: z.array(z.string()) });

function debugData(data: unknown): unknown {
  const event = DebugCheckpoint.safeParse(data).data;
  if (!event) return data;
  const { parentConfig, ...snapshot } = event.payload;
  const places = { checkpoint: snapshot.config.configurable, parent_checkpoint: parentConfig?.configurable ?? null };
  return { ...event, payload: { ...snapshot, ...places, parent_config: parentConfig } };
}

/** Turns a run's events, given in order from the first, into those of the protocol. */
export function translator(modes: Mode[]): (event: RunEvent) => Part[] {
  const told = new Set<string | undefined>();

  function newMessages(values: unknown): Part[] {
    const data = WithMessages.safeParse(values).data?.messages.filter(({ id }) => !told.has(id)) ?? [];
    for (const { id } of data) told.add(id);
    return data.length > 0 ? [{ event: "messages/complete", data }] : [];
  }

  return ({ mode, data }) => {
    if (mode === "messages") return Checked.safeParse(data).success ? [{ event: mode, data }] : [];
    const derived = mode === "values" && modes.includes("messages") ? newMessages(data) : [];
    if (!modes.includes(mode)) return derived;
    const shown = mode === "debug" ? debugData(data) : mode === "checkpoints" ? Summary.safeParse(data).data : data;
    return shown === undefined ? [] : [{ event: mode, data: shown }, ...derived];
  };
}

/** Either of the two messages modes keeps the events of both. */
export const isOfModes = ({ event }: Part, modes: Mode[]) =>
  modes.length === 0 || modes.some((mode) => mode.split("-")[0] === event.split("/")[0]);
