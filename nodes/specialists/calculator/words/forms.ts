/** Stands for the figure that came before, until the workflow knows its reference. */
export const THAT = "@";

/**
 * Words, the expression that they mean, and the unit of its result. The words are a pattern with holes: `<sum>` is
 * any expression, `<term>` one without + - * or /, and `<list>` two or more. `$1` is what filled the first hole.
 */
export type Form = [words: string, expression: string, unit?: string];

const PERCENT = "(?:percent(?:age)?|per cent|%)";
const IS = "(?:is|are)";
const went = (change: string) =>
  `(?:(?:if )?(?:we|i|it) (?:went|go|goes|rose|grew|fell|dropped)(?: up| down)? |going )?from <sum> to <sum>(?:,|;|:)? (?:is )?what(?: is the|['’]s the)? ${PERCENT} (?:${change})(?: is (?:that|this))?`;
const exceeds = (degree: string) => `how much (?:${degree}) ${IS} <sum> than <sum>,? (?:as an?|in) ${PERCENT}`;
const FRACTIONS = {
  "half|halves": 2,
  "thirds?": 3,
  "quarters?|fourths?": 4,
  "fifths?": 5,
  "eighths?": 8,
  "tenths?": 10,
};
const FUNCTIONS = {
  "square root|sqrt|√": "sqrt",
  "cube root|cubic root|cbrt": "cbrt",
  "absolute value|abs": "abs",
  "natural log(?:arithm)?|ln": "ln",
  "log10|log(?:arithm)? base 10": "log10",
  "log2|log(?:arithm)? base 2": "log2",
  factorial: "factorial",
  floor: "floor",
  "ceil(?:ing)?": "ceil",
  exp: "exp",
  round: "round",
};
const AGGREGATES = {
  "sum|total": "sum",
  "average|mean|avg": "mean",
  median: "median",
  "min(?:imum)?|smallest|lowest": "min",
  "max(?:imum)?|largest|highest": "max",
  "(?:sample )?standard deviation|std": "std",
};

/** Forms that may stand wherever a number may. The first that fits is taken. */
export const OPERANDS: Form[] = [
  ...Object.entries(FUNCTIONS).flatMap(([words, name]): Form[] => [
    [`(?:the )?(?:${words})(?: of)? \\( <sum> \\)`, `${name}($1)`],
    ...(name === "round" ? [] : [[`(?:the )?(?:${words})(?: of)? <term>`, `${name}($1)`] satisfies Form]),
  ]),
  ...Object.entries(AGGREGATES).flatMap(([words, name]): Form[] => [
    [`(?:${words}) \\( <arguments> \\)`, `${name}($1)`],
    [`(?:the )?(?:${words})(?: of|:)? <list>`, `${name}($1)`],
  ]),
  ["round \\( <sum> , <number> \\)", "round($1, $2)"],
  ["(?:the )?product of <term> and <term>", "$1 * $2"],
  ["(?:the )?square of <term>", "$1 ^ 2"],
  ["(?:the )?cube of <term>", "$1 ^ 3"],
  ["(?:a )?temperature (?:difference|change|rise|drop|increase|decrease) of <term>", "delta($1)"],
  ["(?:a )?(?:difference|change|rise|drop) of <amount>(?! and)", "delta($1)"],
  ["<percent> of <term>", "$1 * $2"],
  ["<percent> (?:off(?: of)?|discount on|less than|below) <term>", "$2 - $1"],
  ["(?:an? )?<percent> (?:increase|rise|markup) (?:on|to) <term>", "$2 + $1"],
  ["<percent> (?:more than|above|on top of) <term>", "$2 + $1"],
  ["<number>/<number> of(?: an?)? <term>", "$3 * $1 / $2"],
  ["<number>/<number> (?:of an? )?<unit>", "$1 $3 / $2"],
  ...Object.entries(FRACTIONS).flatMap(([words, parts]): Form[] => [
    [`(?:an? |one[ -])?(?:${words}) (?:of )?an? <unit>`, `1 $1 / ${parts}`],
    [`(?:an? |one[ -])?(?:${words}) (?:of )?<term>`, `$1 / ${parts}`],
    [`<number>[ -](?:${words}) of <term>`, `$2 * $1 / ${parts}`],
  ]),
  ["(?:double|twice) <term>", "2 * $1"],
  ["triple <term>", "3 * $1"],
  ["negative <amount>", "-$1"],
];

/** Forms that make up a whole calculation. */
export const SENTENCES: Form[] = [
  ["<sum>", "$1"],
  ["an? <unit>", "1 $1"],
  ["add(?: up| together)? <list>(?: together)?", "sum($1)"],
  ["add <sum> to <sum>", "$2 + $1"],
  ["(?:subtract|take|deduct)(?: away)? <sum> (?:away from|from|off) <sum>", "$2 - $1"],
  ["multiply <sum> (?:by|and|with) <sum>", "$1 * $2"],
  ["(?:divide|split) <sum> by <sum>", "$1 / $2"],
  [
    "(?:divide|split|share) <term>(?: (?:evenly|equally))?(?: in(?:to)?)? <number> (?:ways|(?:equal )?parts)",
    "$1 / $2",
  ],
  ["(?:divide|split|share) <sum>(?: (?:evenly|equally))? (?:between|among) <number> people", "$1 / $2"],
  ["(?:increase|raise) <sum> by <sum>", "$1 + $2"],
  ["(?:decrease|reduce|lower|cut) <sum> by <sum>", "$1 - $2"],
  ["<sum> increased by <sum>", "$1 + $2"],
  ["<sum> (?:decreased|reduced) by <sum>", "$1 - $2"],
  ["<term> more than <term>", "$2 + $1"],
  ["<term> (?:less|fewer) than <term>", "$2 - $1"],
  ["raise <term> to the power(?: of)? <term>", "$1 ^ $2"],
  ["halve <sum>", "$1 / 2"],
  ["square <term>", "$1 ^ 2"],
  ["cube <term>", "$1 ^ 3"],
  ["<term> mod(?:ulo)? <term>", "mod($1, $2)"],
  ["remainder (?:of|when) <term> (?:is )?(?:divided by|/) <term>", "mod($1, $2)"],
  ["difference between <sum> and <sum>", "abs($1 - $2)"],
  ["ratio (?:of|between) <term> (?:to|and) <term>", "$1 / $2"],
  ["round <sum>", "round($1)"],
  ["round <sum> up", "ceil($1)"],
  ["round <sum> down", "floor($1)"],
  [
    `${PERCENT} (?:increase|change|growth|rise|gain) (?:from|between) <sum> (?:to|and) <sum>`,
    "($2 - $1) / abs($1)",
    "%",
  ],
  [
    `${PERCENT} (?:decrease|drop|fall|reduction|decline|loss) (?:from|between) <sum> (?:to|and) <sum>`,
    "($1 - $2) / abs($1)",
    "%",
  ],
  [`(?:increase|change|growth|rise) from <sum> to <sum>,? (?:as an?|as|in) ${PERCENT}`, "($2 - $1) / abs($1)", "%"],
  [`(?:decrease|drop|fall|reduction) from <sum> to <sum>,? (?:as an?|as|in) ${PERCENT}`, "($1 - $2) / abs($1)", "%"],
  [went("increase|change|growth|rise|gain"), "($2 - $1) / abs($1)", "%"],
  [went("decrease|drop|fall|reduction|decline|loss"), "($1 - $2) / abs($1)", "%"],
  [`<sum> (?:with|after) an? <percent> (?:discount|reduction|decrease)`, "$1 - $2"],
  [`<sum> (?:with|after) an? <percent> (?:increase|rise|markup)`, "$1 + $2"],
  [`(?:what )?${PERCENT} of <sum> ${IS} <sum>`, "$2 / $1", "%"],
  ["<sum> as a share of <sum>", "$1 / $2", "%"],
  [`by what ${PERCENT} (?:did|does) <sum> (?:grow|rise|increase|change) to <sum>`, "($2 - $1) / abs($1)", "%"],
  [exceeds("bigger|larger|greater|higher|more"), "($1 - $2) / abs($2)", "%"],
  [exceeds("smaller|lower|less"), "($2 - $1) / abs($2)", "%"],
  [`what ${PERCENT} ${IS} <sum> (?:out )?of <sum>`, "$1 / $2", "%"],
  [`<sum> (?:${IS} what|as an?|as|in) ${PERCENT} of <sum>`, "$1 / $2", "%"],
  [`(?:${PERCENT} of )?<sum> out of <sum>`, "$1 / $2", "%"],
  [`<sum> ${IS} <percent> of what(?: number)?`, "$1 / $2"],
  [`<percent> of what(?: number)? ${IS} <sum>`, "$2 / $1"],
  [`how many <unit> ${IS}(?: there)?(?: in)? <sum>`, "$2", "$1"],
  ["how many <unit> (?:in|makes?(?: up)?|equals?) <sum>", "$2", "$1"],
  [`how many <unit> (?:${IS}(?: there)? )?(?:in an?|per|to an?) <unit>`, "1 $2", "$1"],
  [`<sum> (?:${IS}|equals?|=) how many <unit>`, "$1", "$2"],
  [
    "how many <unit> (?:does|do|will|would)(?: an?)? <power> (?:(?:heater|device|appliance|machine|motor|bulb|pump) )?(?:use|consume|draw|produce|make) (?:in|over|for) <duration>",
    "$2 * $3",
    "$1",
  ],
  ["how much energy (?:does|do|will|would) <power> (?:use|consume) (?:in|over) <duration>", "$1 * $2"],
  ["<power> (?:for|over) <duration>", "$1 * $2"],
  // These carry on from the figure before.
  ["(?:add|plus) <term>", `${THAT} + $1`],
  ["(?:subtract|minus|take away|take off) <term>", `${THAT} - $1`],
  ["(?:multipl(?:y|ied) by|times) <term>", `${THAT} * $1`],
  ["divided? by <term>", `${THAT} / $1`],
];

/** What may follow a calculation, which is their `$1`. */
export const ENDINGS: Form[] = [
  [`(?:as an?|as|in|to an?|to|into) ${PERCENT}`, "$1", "%"],
  ["(?:as|to|into) a (?:temperature )?difference in <unit>", "delta($1)", "$2"],
  ["(?:(?:expressed|converted|is|equals) )?(?:in ?to|in|to|as|->|→|=) <unit>", "$1", "$2"],
];

/** What may end it, each with the number of decimals that it asks for. */
export const ROUNDINGS: Form[] = [
  ["(?:rounded )?to <number> (?:decimal(?: place)?s?|places?|d.?p)", "$1"],
  ["(?:rounded )?to the nearest (?:whole number|integer)", "0"],
];

export const OPERATORS: [words: string, operator: string][] = [
  ["\\+|plus|added to", "+"],
  ["-|minus|take away|less(?! than)", "-"],
  ["\\*(?!\\*)|×|·|x|times|multiplied by", "*"],
  ["/|÷|divided by|over", "/"],
];

/** What may follow an operand, which is their `$1`. */
export const POWERS: Form[] = [
  [" (?:\\^|\\*\\*|(?:raised )?to the power(?: of)?) <term>", "$1 ^ $2"],
  [" (?:raised )?to the <number>(?:st|nd|rd|th)(?: power)?", "$1 ^ $2"],
  [" squared|²", "$1 ^ 2"],
  [" cubed|³", "$1 ^ 3"],
  [" factorial|!", "factorial($1)"],
];
