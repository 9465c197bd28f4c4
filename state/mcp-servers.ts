import { z } from "zod";

/** By the name of its specialist. */
export const McpServers = z.record(z.string(), z.looseObject({}));
