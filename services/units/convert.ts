import type { MathJsInstance } from "mathjs";
import { load } from "../package.js";
import { readUnit } from "./spellings.js";

let loaded: MathJsInstance | undefined;

/** On first use, and from the one-file build, which loads five times faster than the package's entry. */
export function mathjs(): MathJsInstance {
  const math: MathJsInstance = loaded ?? load("mathjs/lib/browser/math.js");
  loaded = math;
  return math;
}

/** `to = from × factor + offset`; a difference takes the factor alone. Undefined when the units do not convert. */
export function conversion(from: string, to: string): { factor: number; offset: number } | undefined {
  const [source, target] = [readUnit(from), readUnit(to)];
  if ((source?.symbol ?? from) === (target?.symbol ?? to)) return { factor: 1, offset: 0 };
  if (source && target && (source.dimension !== target.dimension || !source.math)) return undefined;
  try {
    const at = (value: number) =>
      mathjs()
        .unit(value, source?.math ?? from)
        .toNumber(target?.math ?? to);
    const tidy = (value: number) => Number(value.toPrecision(14));
    return { factor: tidy((at(1e6) - at(0)) / 1e6), offset: tidy(at(0)) };
  } catch {
    return undefined;
  }
}
