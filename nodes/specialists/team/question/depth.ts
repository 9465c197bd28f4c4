import { COUNT_WORDS, readCount } from "../../../../services/units/counts.js";

const LEVELS = new RegExp(
  String.raw`,? ?\b(?:(?:up to|down to|within|at most|going|to|for)(?: the next)? )?(?:(?<count>[1-9]\d{0,5}|(?!zero)${COUNT_WORDS}) (?:levels?|layers?)(?: (?:deep|down))?|(?:at |to )?(?:a )?depth (?:of )?(?<depth>[1-9]\d{0,5}))\b`,
  "i",
);
const ONE_LEVEL = new RegExp(String.raw`^(?:\d+|${COUNT_WORDS}) (?:level|layer)s?$`, "i");
const ANY =
  /,? ?\b(?:(?:both |either )?direct(?:ly)? (?:or|and) indirect(?:ly)?|(?:at|on|across) (?:any|all|every) (?:depth|level)s?|all levels|all the way down|recursively|in total|altogether|overall|(?:including|with|and) (?:the )?(?:indirect(?: reports| ones)?|sub-?teams|their (?:reports|teams))|whole|entire|full|complete|extended|total)\b/gi;
const DIRECT = /,? ?\b(?:(?:only|just) )?(?:direct(?:ly)?|immediate(?:ly)?)(?: only)?\b/gi;
const SELF = /,? \b(?:including|counting) (?:him|her|them)(?:self|selves)?$/i;
/** Words that mean any depth unless the question says otherwise. */
const DEEP = /\b(?:under|below|beneath|underneath|org|organi[sz]ation|tree|hierarchy|subordinates|rolls? up)\b/i;

interface Reach {
  /** The question without its words on depth. */
  rest: string;
  said?: number | "any";
  self: boolean;
}

/** Undefined if the words contradict each other. */
export function readReach(text: string): Reach | undefined {
  const levels = LEVELS.exec(text);
  const count = (levels?.groups?.count ?? levels?.groups?.depth)?.toLowerCase();
  // "Two levels below Ann" means that level alone, and "within two levels" all down to it.
  if (levels && ONE_LEVEL.test(levels[0].trim()) && levels.index + levels[0].length < text.length) return undefined;
  const plain = text.replace(LEVELS, "");
  const shallow = plain.replace(ANY, "");
  const bare = shallow.replace(DIRECT, "");
  const [any, direct] = [shallow !== plain, bare !== shallow];
  if (direct && (any || count)) return undefined;
  const said = count ? readCount(count) : any ? "any" : direct ? 1 : undefined;
  return {
    rest: bare
      .replace(SELF, "")
      .replace(/\(\s*\)/, "")
      .trim(),
    said,
    self: SELF.test(bare),
  };
}

/** Undefined for any depth. */
export function depthOf({ said, rest }: Reach): number | undefined {
  if (said) return said === "any" ? undefined : said;
  return DEEP.test(rest.replace(/\bteam under\b/i, "")) ? undefined : 1;
}
