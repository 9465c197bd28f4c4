import { extname } from "node:path";
import type { Graph } from "@langchain/core/runnables/graph";
import { AssayError } from "../../../state/errors.js";
import { buildGraph } from "../../graph.js";
import { namesWith } from "../../specialists.js";
import { engineOptions } from "../engine-options.js";
import { save } from "../out-file.js";
import type { Run } from "../program.js";

const ENDS: Record<string, string> = { __start__: "START", __end__: "END" };

export const graph: Run = async (_, flags, terminal) => {
  const { out } = flags;
  if (out !== undefined && extname(out).toLowerCase() !== ".svg") {
    throw new AssayError("bad_input", `Cannot draw the graph in ${out}. Give a name that ends in .svg.`);
  }
  const specialists = await namesWith(engineOptions(flags).settings);
  const runtime = () => Promise.reject(new AssayError("internal", "This graph is only drawn."));
  const drawn = await buildGraph({ specialists, runtime }).getGraphAsync();
  if (out === undefined) {
    terminal.print(drawn.drawMermaid({ withStyles: false }).replaceAll("\t", "  ").trimEnd().split("\n"));
  } else {
    await save(out, await picture(drawn, specialists));
    terminal.note(`Drew the graph in ${out}.`);
  }
  return 0;
};

/** Graphviz runs in this process, so the graph is sent nowhere. Dashed edges are conditional. */
async function picture({ nodes, edges }: Graph, specialists: string[]): Promise<string> {
  const viz = await (await import("@viz-js/viz")).instance();
  const fill = (name: string) => (ENDS[name] ? "#e5e7eb" : specialists.includes(name) ? "#d1fae5" : "#dbeafe");
  return viz.renderString(
    {
      nodeAttributes: { shape: "box", style: "rounded,filled", color: "#6b7280", fontname: "Helvetica" },
      edgeAttributes: { color: "#6b7280", arrowsize: 0.7 },
      nodes: Object.keys(nodes).map((name) => ({
        name,
        attributes: { label: ENDS[name] ?? name, fillcolor: fill(name) },
      })),
      edges: edges.map(({ source, target, conditional }) => ({
        tail: source,
        head: target,
        attributes: { style: conditional ? "dashed" : "solid" },
      })),
    },
    { format: "svg" },
  );
}
