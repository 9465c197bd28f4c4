import fs from "node:fs";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openAssay, openWithModel, plan, specialist, table } from "../../support/assay.js";
import { lineages, startCollector } from "../../support/collector.js";

const RUN = "invoke_agent assay";
const QUESTION = "Total weight by crop";
const inRun = (...names) => [RUN, ...names.map((name) => `${RUN} > ${name}`)].sort();
const nodes = (names) => names.split(" ").map((name) => `node ${name}`);
const KEYLESS = inRun(
  ...nodes("recall supervisor db supervisor analyzer summarizer verifier respond"),
  "node db > execute_tool query",
);
const named = (spans, name) => spans.filter((span) => span.name === name);
const change = () => specialist("stamp", () => table(["done"], [1]), { effect: "write", preview: () => "Stamp it." });

describe("with otlpUrl", () => {
  test("parallel steps nest their own tool and model calls, and closing sends every span", async () => {
    const { url, spans, paths } = await startCollector();
    let arrive;
    const together = new Promise((resolve) => (arrive = resolve));
    const left = specialist("left", async (_, { model }) => {
      await together;
      await model.text({ system: "A private prompt", messages: [{ role: "user", content: "A private prompt" }] });
      return table(["name"], ["A private row"]);
    });
    const right = specialist("right", () => {
      arrive();
      throw new Error("A private reason.");
    });
    const replies = [plan([["right"], ["left", { text: "A private parameter" }]]), "A private reply", { status: 400 }];
    const options = { otlpUrl: url, specialists: [left, right], writer: "template", temperature: 0.5 };
    const { assay } = await openWithModel(replies, options);
    const answer = await assay.ask("A private question", { user: "ada", thread: "t" });
    await assay.close();

    expect(lineages(spans)).toEqual(
      inRun(
        ...nodes("recall supervisor left right! supervisor analyzer summarizer verifier respond"),
        "node supervisor > chat small",
        "node supervisor > chat small!",
        "node left > execute_tool left",
        "node left > execute_tool left > chat small",
        "node right > execute_tool right!",
      ),
    );
    expect([...new Set(paths)]).toEqual(["/v1/traces"]);
    expect(named(spans, "execute_tool right")[0].attributes["error.type"]).toBe("internal");
    expect(named(spans, "chat small")[0].attributes).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "small",
      "gen_ai.request.temperature": 0.5,
      "gen_ai.usage.input_tokens": 11,
      "gen_ai.usage.output_tokens": 7,
      "gen_ai.response.finish_reasons": ["stop"],
    });
    expect(named(spans, RUN)[0]).toMatchObject({
      service: "assay",
      attributes: { "user.id": "ada", "assay.status": "partial", "assay.answer_id": answer.metadata.request_id },
    });
    expect(JSON.stringify(spans)).not.toContain("private");
  });

  test("waiting for approval is no error, and a failed answer is one", async () => {
    const { url, spans } = await startCollector();
    const replies = [plan([["stamp"]]), { status: 401 }];
    const { assay } = await openWithModel(replies, { otlpUrl: url, specialists: [change()] });
    await assay.ask("Stamp it", { thread: "t" });
    await assay.resume("t", { approve: true });
    await assay.ask("Anything else");
    await assay.close();
    const outcomes = (name) => named(spans, name).map(({ attributes }) => attributes["assay.outcome"]);
    expect(outcomes("node approval")).toEqual(["interrupted", "ok"]);
    expect(outcomes(RUN)).toEqual(["interrupted", "ok", "error"]);
    const failed = spans.filter(({ failed }) => failed).map(({ name, attributes }) => [name, attributes["error.type"]]);
    expect(failed).toEqual(["chat small", "node supervisor", RUN].map((name) => [name, "bad_key"]));
  });

  test("a dead collector changes no answer, and the library prints nothing", async () => {
    const { url, close } = await startCollector();
    close();
    const [printed, written] = [vi.spyOn(process.stderr, "write"), vi.spyOn(fs, "writeSync")];
    onTestFinished(() => [printed, written].forEach((spy) => void spy.mockRestore()));
    const assay = await openAssay({ otlpUrl: url });
    expect((await assay.ask(QUESTION)).status).toBe("answered");
    await assay.close();
    expect(printed).not.toHaveBeenCalled();
    expect(written.mock.calls.filter(([file]) => file <= 2)).toEqual([]);
  });

  test("offline, a collector on this machine still gets spans, and a whole address is taken as it is", async () => {
    const { url, spans, paths } = await startCollector();
    const assay = await openAssay({ otlpUrl: `${url}/otlp/v1/traces`, offline: true });
    await Promise.all([assay.ask(QUESTION), assay.ask(QUESTION)]);
    await assay.close();
    expect([...new Set(paths)]).toEqual(["/otlp/v1/traces"]);
    const traces = [...new Set(spans.map(({ traceId }) => traceId))];
    expect(traces.map((id) => lineages(spans.filter(({ traceId }) => traceId === id)))).toEqual([KEYLESS, KEYLESS]);
  });
});

describe("with the program's own SDK", () => {
  function register() {
    const exporter = new InMemorySpanExporter();
    trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    onTestFinished(() => [trace, context].forEach((api) => void api.disable()));
    return () =>
      lineages(
        exporter.getFinishedSpans().map((span) => ({
          name: span.name,
          spanId: span.spanContext().spanId,
          parentSpanId: span.parentSpanContext?.spanId,
          failed: span.status.code === 2,
        })),
      );
  }
  const inSpan = (name, work) =>
    trace.getTracer("own").startActiveSpan(name, (span) => work().finally(() => span.end()));
  const config = { configurable: { thread_id: "t" } };

  test.each([
    ["ask", (assay) => assay.ask(QUESTION, { thread: "t" })],
    ["graph.invoke", (assay) => assay.graph.invoke({ query: QUESTION }, config)],
  ])("%s gives one run for each question, under the caller's span", async (_, ask) => {
    const finished = register();
    const assay = await openAssay();
    await inSpan("first", () => ask(assay));
    await inSpan("second", () => ask(assay));
    expect(finished()).toEqual(["first", "second"].flatMap((own) => [own, ...KEYLESS.map((at) => `${own} > ${at}`)]));
  });

  test("a tool's own span nests in its call", async () => {
    const finished = register();
    const own = specialist("gauge", () => inSpan("own", async () => table(["level"], [3])));
    await (await openWithModel([plan([["gauge"]])], { specialists: [own] })).assay.ask("level");
    expect(finished()).toContain(`${RUN} > node gauge > execute_tool gauge > own`);
  });

  test("an interrupt ends the run of graph.invoke, and without an error", async () => {
    const finished = register();
    const { assay } = await openWithModel([plan([["stamp"]])], { specialists: [change()] });
    await assay.graph.invoke({ query: "Stamp it" }, config);
    expect(finished()).toEqual(inRun(...nodes("recall supervisor approval"), "node supervisor > chat small"));
  });
});
