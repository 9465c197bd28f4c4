import { html, raw } from "hono/html";
import type { JsonSchema, Operation, openApi } from "./openapi.js";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color-scheme: light dark }
details { border-top: 1px solid #8886; padding: .4rem 0 }
summary { cursor: pointer; font-family: ui-monospace, monospace }
th, td { text-align: left; vertical-align: top; padding: .1rem 1rem .1rem 0 }`;

function typeOf(schema: JsonSchema["items"]): string {
  if (typeof schema !== "object" || Array.isArray(schema)) return "any";
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" or ");
  if (schema.type === "array") return `[${typeOf(schema.items)}]`;
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => `${name}: ${typeOf(field)}`);
  if (fields.length > 0) return `{ ${fields.join(", ")} }`;
  return schema.enum?.join(" | ") ?? schema.format ?? String(schema.const ?? schema.type);
}

function entry(path: string, method: string, { summary, parameters, requestBody, responses }: Operation) {
  const body = requestBody?.content["application/json"].schema;
  const fields = Object.entries(body?.properties ?? {}).map(([name, schema]) => {
    return { name, in: "body", required: body?.required?.includes(name), schema };
  });
  const rows = [...parameters, ...fields].map(({ name, in: place, required, schema }) => {
    const { description = "", default: usual } = typeof schema === "object" ? schema : {};
    return html`<tr><td><code>${name}</code></td><td>${place}${required ? ", required" : ""}</td><td>${typeOf(schema)}</td>
      <td>${description}${usual === undefined ? "" : ` (default ${usual})`}</td></tr>`;
  });
  const replies = Object.entries(responses).map(([status, { description, content }]) => {
    const shown = Number(status) < 300 ? html`<code>${typeOf(content["application/json"].schema)}</code>` : description;
    return html`<li>${status}: ${shown}</li>`;
  });
  const table = html`<table><tr><th>Name</th><th>In</th><th>Type</th><th>Meaning</th></tr>${rows}</table>`;
  return html`<details><summary>${method.toUpperCase()} ${path}</summary><p>${summary}</p>
    ${rows.length > 0 ? table : ""}<ul>${replies}</ul></details>`;
}

/** It has no script, and loads nothing. */
export function docsPage({ info, paths, security }: ReturnType<typeof openApi>) {
  const entries = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => entry(path, method, operation)),
  );
  return html`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${info.title}</title><style>${raw(STYLE)}</style>
<h1>${info.title} ${info.version}</h1>
<p>The same routes, as OpenAPI: <a href="swagger.json">swagger.json</a>. Repeat a filter to give it several values.
${security.length > 0 ? html`Every route needs the header <code>Authorization: Bearer KEY</code>.` : ""}</p>
${entries}</html>`;
}
