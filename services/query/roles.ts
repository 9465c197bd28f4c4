import { subjectOf } from "../sources/catalogue/keys.js";
import { singular } from "../sources/catalogue/lexicon.js";
import { wordsOf } from "../text/words.js";
import type { Hop } from "./paths.js";

/**
 * True for a link such as `driver_id` to staff, which gives some rows of its target a part to play. False for a key
 * that only repeats or shortens the name of its target, or of a column there.
 */
export function isRole({ from, to, link, many }: Hop): boolean {
  const [holder, target] = many ? [to, from] : [from, to];
  const own = [target.label, target.name].flatMap(wordsOf);
  const isOwn = (word: string) => own.some((whole) => whole.startsWith(singular(word)));
  return holder.columns.some(
    (key) =>
      link.columns.includes(key.name) &&
      !wordsOf(subjectOf(key).subject).every(isOwn) &&
      !target.columns.some(({ label }) => label === key.label && holder !== target),
  );
}
