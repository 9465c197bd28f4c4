import type { Binding } from "./binding.js";
import { slice } from "./reading.js";
import { anyOf } from "./words.js";

const cue = (words: string) => new RegExp(anyOf(words), "i");

/** The words that say which statistic, or which unnamed rows, a figure is about. */
export const CUES = {
  mean: cue("averag\\w+ avg mean typical(?:ly)?"),
  median: cue("median"),
  total: cue("total\\w* sum combined together altogether overall in_all between_them cumulative"),
  high: cue(`max(?:imum)? peak\\w* high(?:est|s)? largest biggest greatest longest heaviest busiest strongest warmest hottest wettest priciest most top(?:s|ped|ping)? up_to
    as_(?:much|many)_as`),
  low: cue(`min(?:imum)? low(?:est|s)? smallest shortest lightest cheapest quietest weakest coldest coolest driest least fewest as_(?:little|few)_as bottom\\w*
    start(?:s|ing)?_(?:at|from)`),
  extreme: cue(
    "\\w{2,20}(?<!inter|\\blat|requ|harv|for|sugg|inv|\\bgu|\\bcont|\\bprot)est best worst most least top peak\\w* lead\\w*",
  ),
  range: cue("rang\\w+ var(?:y|ies|ied|ying) between within span\\w* r[au]ns?_from"),
  every: cue("all every each both no none never always stay\\w* remain\\w* consistently throughout"),
  unspecified: cue("one another other others next second third runner followed some several"),
  rest: cue("others? rest remaining remainder"),
  excluding: cue("excluding except (?:apart|aside)_from besides other_than"),
  ends: cue(
    "start\\w* beg[aiu]n\\w* open\\w* end\\w* clos(?:ed|ing) finish\\w* reach\\w+ first last latest recent\\w* current\\w* now",
  ),
  opens: cue("started began opened"),
  closes: cue("ended ending finished finishing closed closing"),
  latest: cue("latest most_recent\\w* current\\w* now"),
  allPeriods: cue("(?:both|all|all_\\w+|the_two)_(?:day|week|month|quarter|year)s whole_period"),
  earlier: cue("previous prior preceding earlier (?:day|week|month|quarter|year)_before"),
  later: cue("following later next_(?:day|week|month|quarter|year) (?:day|week|month|quarter|year)_after"),
  whole: cue(
    "overall all across combined altogether in_total (?:the|an?)_(?!top|\\w+est\\b)(?:[\\w-]+_){0,2}(?:average|mean|median|total)",
  ),
  share: cue("share total overall all account\\w* ma[dk]\\w+_up represent\\w* contribut\\w+"),
};

/** The words that belong to a figure: its clause, that of the first of its list, and its headers in a table. */
export function ownWords({ reading, claim }: Binding): string {
  const lead = claim.clauses.get(claim.series[0]?.start ?? -1)?.left;
  const label = claim.header && claim.sentence.cells?.[0];
  const spans = new Set([lead, claim.left, claim.right, claim.header, label]);
  return [...spans].map((span) => (span ? slice(reading, span) : "")).join(" ; ");
}

/** Its sentence up to the figure. */
export const leadingWords = ({ reading, claim }: Binding): string =>
  reading.text.slice(claim.sentence.start, claim.numeral.outer.start);
