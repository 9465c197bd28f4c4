import type { Caller } from "../../state/user.js";
import type { Core } from "../core.js";
import type { Runs } from "../runs/index.js";

/** What the routes stand on. */
export interface Served extends Core {
  runs: Runs;
}

/** What the middleware leaves for the routes. `caller` is unset on the open ones. */
export type Env = { Variables: { caller: Caller; requestId: string } };
