// Starts the LangGraph dev server with its usage reports off. Arguments are passed on, as in `-- --no-browser`.
import { closeSync, openSync } from "node:fs";

// langgraph.json names this file, and the server reads the variable before it.
closeSync(openSync(".env", "a"));
process.env.LANGGRAPH_CLI_NO_ANALYTICS = "1";
process.argv.splice(2, 0, "dev");
await import(new URL("../node_modules/@langchain/langgraph-cli/dist/cli/cli.mjs", import.meta.url));
