import { createMcpHandler } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type Caller, Role } from "../../state/user.js";
import type { Served } from "../server/served.js";
import { addQuestionTools } from "./ask.js";
import { createMcpServer } from "./server.js";

const SignedIn = z.object({ user: z.string(), role: Role, channels: z.array(z.string()).optional() });

/** Each request gets a server of its own and leaves no session, so any process can take the next. */
export function mcpHandler(served: Served) {
  const handler = createMcpHandler(async ({ authInfo }) => {
    const caller = SignedIn.parse(authInfo?.extra);
    const server = await createMcpServer(served.runtime, caller, (work, signal) => served.runs.whenRoom(work, signal));
    addQuestionTools(server, served, caller);
    return server;
  });
  return (request: Request, parsedBody: unknown, caller: Caller) => {
    const authInfo = { token: "", clientId: caller.user, scopes: [], extra: { ...caller } };
    return handler.fetch(request, { parsedBody, authInfo });
  };
}
