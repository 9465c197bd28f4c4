const STATISTIC =
  "(?:(?:average|mean|(?<most>max|maximum|largest|biggest|highest)|(?<least>min|minimum|smallest|lowest)) )?";
const BE = "(?:was|is|were|are)";
const AGAINST = String.raw`(?:against|versus|vs\.?|on|as a function of)`;
const MARGIN = String.raw`(?:(?:more than|over) (?<margin>\d+(?:\.\d+)?) ?(?:degrees?|°c?|k|kelvin) )?`;
const HOW_LONG = "(?:hours|how long)";

/** Each names its sides `a` and `b`, and may name their common quantity `q`. */
export const FORMS = (
  [
    [
      "difference",
      `${STATISTIC}(?:(?<q>[\\w ]+?) )?(?:difference|gap)(?: (?:in|of) (?<r>.+?))? between (?<a>.+) and (?<b>.+)`,
    ],
    ["difference", "(?<a>.+) (?:minus|[-−]) (?<b>.+)"],
    [
      "difference",
      `(?:by )?how much (?:warmer|hotter) (?:${BE} )?(?<a>.+) (?:than|compared (?:to|with)) (?<b>.+)`,
      "temperature",
    ],
    [
      "difference",
      `(?:by )?how much (?:colder|cooler) (?:${BE} )?(?<b>.+) (?:than|compared (?:to|with)) (?<a>.+)`,
      "temperature",
    ],
    ["difference", `(?:by )?how much (?:warmer|hotter) than (?<b>.+) ${BE} (?<a>.+)`, "temperature"],
    ["difference", `(?<whether>${BE}) (?<a>.+) (?:warmer|hotter) than (?<b>.+)`, "temperature"],
    ["difference", `(?<whether>${BE}) (?<b>.+) (?:colder|cooler) than (?<a>.+)`, "temperature"],
    ["difference", `${STATISTIC}(?:delta[ -]?t|Δt) between (?<a>.+) and (?<b>.+)`, "temperature"],
    [
      "difference",
      String.raw`compare (?=.*\bout(?:side|doors?)\b)(?<a>.+) (?:with|to|and|against|versus|vs\.?) (?<b>.+)`,
    ],
    ["hours", `${HOW_LONG} ${BE} (?<a>.+?) ${MARGIN}(?:warmer|hotter) than (?<b>.+)`, "temperature"],
    ["hours", `${HOW_LONG} ${BE} (?<b>.+?) ${MARGIN}(?:colder|cooler) than (?<a>.+)`, "temperature"],
    [
      "degree-hours",
      "degree[ -]hours? (?:of (?:temperature )?difference )?between (?<a>.+) and (?<b>.+)",
      "temperature",
    ],
    [
      "degree-hours",
      `degree[ -]hours? (?:${BE} )?(?<a>.+) (?:minus|relative to|against|versus|vs\\.?|compared (?:to|with)) (?<b>.+)`,
      "temperature",
    ],
    [
      "degree-hours",
      "(?:(?<kind>heating|cooling) )?degree[ -]hours?(?: (?:were there|did))?(?<a>(?: .+?)?)(?: have)?",
      "temperature",
    ],
    ["degree-hours", `degree[ -]hours? (?:${BE} )?(?<a>.+) (?<clipped>above|warmer than) (?<b>.+)`, "temperature"],
    ["correlation", "correlation(?: coefficient)? (?:between|of) (?<a>.+) (?:and|with) (?<b>.+)"],
    [
      "correlation",
      `(?:how (?:well |strongly |closely )?)?(?:${BE}|does|did|do) (?<a>.+) correlated? (?:with|to) (?<b>.+)`,
    ],
    ["correlation", `(?:how (?:well |strongly |closely )?)?(?:${BE}|do|did) (?<a>.+) and (?<b>.+) correlated?`],
    [
      "correlation",
      `(?:how (?:well |strongly |closely )?)?(?:does|did|do|${BE}) (?<a>.+) (?<loosely>follow|track|depend on|related? to|vary with) (?<b>.+)`,
    ],
    ["correlation", "correlate (?<a>.+) (?:with|and|against) (?<b>.+)"],
    [
      "fit",
      `(?:fit(?: an? (?:straight )?line)?|(?:linear )?(?:fit|regression)|regress|slope)(?: of| to| for| through)? (?<a>.+) ${AGAINST} (?<b>.+)`,
    ],
  ] as const
).map(([job, source, quantity]) => ({ job, quantity, pattern: new RegExp(`^${source}$`, "i") }));
