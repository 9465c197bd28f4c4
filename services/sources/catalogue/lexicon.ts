import pluralize from "pluralize";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** True when any of `words`, as written or in the singular, is in `set`. */
export const hasAny = (words: string[], set: ReadonlySet<string>): boolean =>
  words.some((word) => set.has(word) || set.has(singular(word)));

/** Leaves out what only looks plural, as `status`, `gps` and `has` do. */
const NOT_PLURAL = /^(.{1,2}|.*(ss|us|is)|[^aeiouy]*|[ghw]as|does|yes|pos|lens|news|series|species|alias|bias|fips)$/;
const PLURAL = /(s|people|children|[^eui]men|^men|feet|teeth|mice|criteria)$/;

export const singular = (word: string): string =>
  PLURAL.test(word) && !NOT_PLURAL.test(word) ? pluralize.singular(word) : word;

/** The library takes "specimen" for a plural, like "workmen". */
export const plural = (word: string, count?: number): string =>
  count !== 1 && /([iu]|abdo)men$/.test(word) ? `${word}s` : pluralize(word, count);

export const isPlural = (word: string): boolean => singular(word) !== word;

/** Each full form, then the ways in which headers shorten it. */
const SHORT_FORMS = `account:acct,acc address:addr amount:amt arrival:arr average:avg balance:bal category:cat,categ
  commission:comm cumulative:cum,cumul elevation:elev hours:hrs invoice:inv maximum_temperature:tmax minutes:mins
  minimum_temperature:tmin average_temperature:tavg per_capita:percap performance:perf points:pts scheduled:sched
  seconds:secs years:yrs count:cnt country:ctry currency:ccy customer:cust date:dt date_of_birth:dob department:dept description:desc,descr
  destination:dest difference:diff discount:disc distance:dist duration:dur employee:emp,empl estimated:est
  first_name:fname frequency:freq group:grp height:ht,hgt humidity:hum inventory:invt last_name:lname latitude:lat
  length:len level:lvl location:loc longitude:lon,lng manager:mgr maximum:max message:msg minimum:min month:mth
  number:num,nbr,nr,nb order:ord organisation:org package:pkg payment:pmt,pymt percent:pct,perc population:pop
  precipitation:precip,prcp previous:prev price:prc product:prod quantity:qty quarter:qtr reference:ref revenue:rev
  salary:sal sequence:seq speed:spd supplier:supp telephone:tel temperature:temp timestamp:ts total:tot,ttl
  transaction:txn,trx value:val volume:vol ticket:tkt response:resp warehouse:whse weight:wt,wgt week:wk year:yr
  battery:batt moisture:moist passenger:pax`;

export const ABBREVIATIONS: ReadonlyMap<string, string[]> = new Map(
  [...wordSet(SHORT_FORMS)].flatMap((entry) => {
    const [full = "", short = ""] = entry.split(":");
    return short.split(",").map((form) => [form, full.split("_")] as const);
  }),
);

/** What run-together headers are made of. A compound that is a word in its own right is listed, to stay whole. */
const PARTS = wordSet(`account active actual address agent airline airport amount area arrival author average balance
  bank base batch bill birth book booking branch brand budget business buy call card category channel charge city claim
  class client close code color colour comment company contact cost count country course create created credit currency
  customer daily date day delay delivery department departure description destination detail device discount distance
  doctor driver due duration email employee end energy entry event expiry fare fee file first flight freight fuel full
  gender grade gross group height hire home hour hourly income invoice item job key label last length level limit line
  list loan location manager margin market member method middle mode model month monthly name net note number office
  open order origin owner paid parent part patient pay payment percent period phone place plan point policy post postal
  power price product profit project purchase quantity quarter rain rate rating reason record region rent required
  retail return revenue review room route salary sale school score seller sensor serial service session ship shipped
  shipping shop site size sold source speed staff start state station status stock store street student sub supplier
  target task tax teacher team temperature ticket time title total transaction trip type unit update updated user value
  vehicle vendor visit visitor volume wage warehouse water week weight width wind work year zip zone
  age annual built capacity cash cell check coupon each factor family floor game goal hire house insurance land lead
  life main mile mobile night page per person player post promo purchase receive release rider sex shift square stop
  tail term test tip toll town trade train transfer travel view web yearly
  subtotal timestamp weekday weekend birthday network workday datetime percentage mileage postage landline
  valid timeline password homework household membership ownership partnership dealership township readership ridership`);

/** Too short to open a word: only a header's end is read as one of these. */
const ENDINGS = wordSet("id no nr dt wt ht yr kg km lb cm mm");

const isWhole = (word: string) => hasAny([word, word.replace(/ed$/, ""), word.replace(/ed$/, "e")], PARTS);

const isPart = (word: string, known: ReadonlySet<string>) =>
  word.length > 2 && (ABBREVIATIONS.has(word) || isWhole(word) || hasAny([word], known));

/** `unitprice` gives unit, price. A word splits only when known words cover all of it. */
export function splitRunTogether(word: string, known: ReadonlySet<string>): string[] {
  const cover = (rest: string, depth: number): string[] | undefined => {
    if (rest !== word && (isPart(rest, known) || ENDINGS.has(rest))) return [rest];
    for (let end = rest.length - 2; depth > 1 && end >= 3; end--) {
      const tail = isPart(rest.slice(0, end), known) && cover(rest.slice(end), depth - 1);
      if (tail) return [rest.slice(0, end), ...tail];
    }
    return undefined;
  };
  if (word.length < 5 || word.length > 30 || isWhole(word) || ABBREVIATIONS.has(word)) return [word];
  return cover(word, 3) ?? [word];
}
