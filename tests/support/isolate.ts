// No test may pick up a developer's settings or keys, report usage, or look for cloud credentials.
for (const name of Object.keys(process.env)) {
  if (/^(AGENT|OPENAI|ANTHROPIC|GROQ|OLLAMA|GOOGLE|VERTEX|LANGCHAIN|LANGSMITH|OTEL)_|_API_KEY$/.test(name))
    delete process.env[name];
}
process.env.LANGSMITH_TRACING = "false";
process.env.LANGGRAPH_CLI_NO_ANALYTICS = "1";
process.env.METADATA_SERVER_DETECTION = "none";

// Nor may it reach an outside service. `fetch` refuses port 1 without opening a socket.
for (const service of [
  "GEOCODING",
  "FORECAST",
  "ARCHIVE",
  "CROSSREF",
  "ELSEVIER",
  "ARXIV",
  "ARXIV_TEXT",
  "WIKIVOYAGE",
  "REST_COUNTRIES",
  "TAVILY",
])
  process.env[`AGENT_${service}_URL`] = "http://127.0.0.1:1";
