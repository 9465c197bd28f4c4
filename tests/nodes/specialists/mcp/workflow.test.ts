import { expect, test } from "vitest";
import { byName } from "../../../../nodes/specialists/mcp/workflow.js";

async function read(question, tables = []) {
  const data = { catalogue: async () => ({ tables }) };
  const found = await byName("files", undefined).slots.request.read(question, { data });
  return found?.value ?? found?.doubt.message;
}

test.each([
  "What tools does files have?",
  "which tools does the files server offer",
  "List the tools of files",
  "show me files tools",
  "What can the files MCP server do?",
  "Could you list all the tools on the files server, please?",
  "what tools are available in files?",
  "files' tools",
  "Which tools can I use with files?",
  "what tools has files got",
  "Tell me what tools files has",
  "What MCP tools does the server files expose?",
])("%s lists the tools", async (question) => expect(await read(question)).toEqual({ params: {} }));

test.each([
  'call files read_file with {"path": "a. Then b"}',
  'Run read_file on files with {"path": "a. Then b"}.',
  'files read_file {"path": "a. Then b"}',
  'call files.read_file {"path": "a. Then b"}',
  'call files__read_file with args {"path": "a. Then b"}',
  'Please use the read_file tool from the files server with {"path": "a. Then b"}',
  'ask files to run read_file with {"path": "a. Then b"}, please',
  'invoke files\'s read_file using {\n  "path": "a. Then b"\n}',
  'call read_file with {"path": "a. Then b"} on files',
])("%s calls one", async (question) => {
  expect(await read(question)).toEqual({ tool: "read_file", params: { path: "a. Then b" } });
});

test.each(["call files read_file with {path: a}", "call files read_file with path a.txt"])(
  "%s is told the form",
  async (question) => expect(await read(question)).toContain("one JSON object"),
);

test.each([
  "How many files are there?",
  "Run files report",
  "files by owner",
  "Do not call files write_file",
  "files total_size",
])("%s is left to others", async (question) => expect(await read(question)).toBeUndefined());

test("a table of tools outranks the server, unless that is named as one", async () => {
  const tables = [{ name: "tools", columns: [] }];
  expect(await read("List the tools in files", tables)).toBeUndefined();
  expect(await read("List the tools in the files server", tables)).toEqual({ params: {} });
});
