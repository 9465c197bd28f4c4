// The least that any LangGraph program could do: import, load the file, run the query.
import "@langchain/langgraph";
import { DuckDBInstance } from "@duckdb/node-api";

const [file, sql] = process.argv.slice(2);
const connection = await (await DuckDBInstance.create()).connect();
await connection.run("CREATE TABLE orders AS FROM read_csv($1)", [file]);
console.log((await connection.runAndReadAll(sql)).getRowsJson());
