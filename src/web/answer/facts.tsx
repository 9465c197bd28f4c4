import type { ComponentChildren } from "preact";
import { formatNumber } from "../../../services/text/prose.js";
import type { Assumption } from "../../../state/evidence.js";
import { spaced } from "../words.js";

const ORIGINS = { default: "a default", settings: "a setting", model: "the model's own" };

export const assumed = ({ name, value, unit, from }: Assumption) =>
  `${spaced(name)}: ${typeof value === "number" ? formatNumber(value, { exact: true }) : value}${unit ? ` ${unit}` : ""} (${ORIGINS[from]})`;

/** Each label with its lines. A label that has none is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren[]> }) {
  const filled = Object.entries(facts).filter(([, lines]) => lines.length > 0);
  if (filled.length === 0) return null;
  return (
    <dl class="facts">
      {filled.map(([label, lines]) => (
        <div key={label}>
          <dt>{label}</dt>
          {lines.map((line, at) => (
            <dd key={at}>{line}</dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
