import { misspeltRoom } from "../../../../services/sources/sensors/misspelt-room.js";
import { findRooms } from "../../../../services/sources/sensors/read-series.js";
import { blanked, spanOf } from "../../../../services/text/spans.js";
import type { Catalogue } from "../../../../state/catalogue.js";
import type { Found, ReadContext, SlotReading } from "../../../../state/workflow.js";
import { foundIn, holds, phrase, spansOf } from "./spans.js";
import { MONTH, WORDS } from "./wording.js";

/** Stands for each room that the data has. */
export const EVERY_ROOM = "*";

const KIND = "(?:[Ll]ab(?:oratory)?|LAB|[Rr]oom|ROOM|[Oo]ffice|[Zz]one|[Hh]all|[Cc]lassroom|[Ss]tudio|[Ww]orkshop)";
const NOT_A_NAME = `(?:${MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|fri|i|the|then|and|use|influx(?:db)?|open|
  scopus|arxiv|crossref|elsevier|kwh?|w|h|t|kelvin|celsius|watts|spring|summer|autumn|fall|winter|christmas|easter|utc|gmt|cest|cet|co2)`;
const IS_NO_NAME = phrase(NOT_A_NAME);
const WORD = String.raw`(?:St\. )?\p{Lu}[\p{L}\p{N}_]*(?:[-'’](?!s\b)[\p{L}\p{N}]+)*`;
const NAME = `${WORD}(?: (?:(?:de|del|da|do|la|las|los|am|an der|upon|di|sur) ){0,2}${WORD}){0,4}`;
const TOWN = `${NAME}(?:, ${NAME}){0,3}`;
const OUTDOORS = "(?:[Oo]utdoors?|[Oo]utside|[Ee]xterior|[Ee]xternal|[Aa]mbient|[Ww]eather|[Cc]limate)";
const OF_OUTDOORS =
  "(?: (?:air|temperatures?|temps?|data|conditions|values|readings|ones?|records|series|station|can|should|be|taken|is|are|those|that|recorded|measured))";
const pattern = (source: string) => new RegExp(source, "dgu");

/** Each has the name as its first group. */
const CUED_PLACES = [
  `${OUTDOORS}${OF_OUTDOORS}{0,5} (?:in|for|at|of|from|near) (?:the city of )?(${TOWN})`,
  `(?:located|situated|(?:[Bb]uilding|site|campus|lab|laboratory|room|[Ww]e|[Ii]t)(?: is| are|['’]s|['’]re)?) in (${TOWN})`,
  `(?:[Ll]ocation|[Pp]lace|[Cc]ity)(?::| is) (${TOWN})`,
  String.raw`(?<=[\p{Ll},] |\()(${NAME})(?:['’]s)? (?:${OUTDOORS}|as (?:the )?(?:location|place|site|city))`,
  String.raw`\b(?:[Uu]se|[Uu]sing|[Tt]ake|[Ww]ith) (${NAME})(?:['’]s)? (?:for (?:the )?)?${OUTDOORS}`,
  String.raw`${OUTDOORS}${OF_OUTDOORS}{0,5} (?:in|for|at|of) (?!(?:the|that|this|those|each|our|a|an|same|last|week\w+|work\w+|comparison|reference)\b)(\p{Ll}{3,})(?=[,.?;]|$| (?:and|from|on|between|for|then|instead)\b)`,
].map(pattern);
const LOOSE_PLACE = pattern(
  String.raw`(?:\b(?:in|at|near|for|from|of|with|to|against|versus|vs|using|use|and) |[,(] ?|(?:temp|temperature|outdoors?|outside|weather): )(?!\p{Lu}{2})(${TOWN})`,
);
const LOOSE_ROOM = pattern(
  String.raw`\b(?:[Ii]n|of|for|about|inside|did) (?:the )?(${NAME}(?: \d{1,3}\b(?![:.-]\d| to ))?)`,
);
const PLAIN_ROOM = pattern(
  String.raw`\bin the (?!(?:last|past|previous|current|morning|afternoon|evening|night|daytime|week|month|year|literature|absence|${WORDS.join("|")})s?\b)(\p{Ll}+)`,
);
const KIND_OF_ROOM = pattern(
  String.raw`(?<![\p{L}])(${KIND}[ _-]?(?:\p{Lu}[\p{L}\p{N}]*|\d{1,4}\p{L}?(?:\.\d+)?(?![:.-]\d| to \d)|(?<= )[b-z])|(?<=\p{Ll} )${WORD} ${KIND}|(?<=(?:in|about) the )(?!same|whole|entire)\p{Ll}+ (?:lab|laboratory|room))(?![\p{L}\p{N}])`,
);
const CHANGE = phrase("use|using|with|take|instead");
const WEATHER_WORDS = phrase(`${OUTDOORS}${OF_OUTDOORS}*`);
export const ALL_ROOMS = phrase(
  "(?:all|both|each|every|per|by)(?: of)?(?: the| our)? (?:rooms?|labs?|laborator(?:y|ies)|zones?)",
);
const NOT_A_ROOM = /^(?:indoors?|inside|interior|internal|room|temperature|office(?= hours))\b(?: hours|$)/i;

/** What the pattern's first group holds, up to any word that is no name, such as a month. */
function namesBy(source: RegExp, text: string): Found<string>[] {
  return [...text.matchAll(source)].flatMap((match) => {
    const [start = 0] = match.indices?.[1] ?? [];
    const words = match[1] ?? "";
    const cut =
      source === KIND_OF_ROOM
        ? words.search(new RegExp(String.raw`\b(?:${MONTH}|the)\b`, "i"))
        : words.search(IS_NO_NAME);
    const value = cut < 0 ? words : source === KIND_OF_ROOM ? "" : words.slice(0, cut).replace(/[, ]+$/, "");
    return value ? { value, start, end: start + value.length } : [];
  });
}

/** The rooms that the data has, and then whatever else is worded like a room's name. */
export function roomsIn(text: string, catalogue: Catalogue): Found<string>[] {
  const known = findRooms(text, catalogue).filter(
    ({ start, end }) => !NOT_A_ROOM.test(text.slice(start, text.startsWith(" hours", end) ? end + 6 : end)),
  );
  // "Lab B" is not the room "Lab" with a word left over.
  const worded = namesBy(KIND_OF_ROOM, text).filter((name) =>
    known.every(({ start, end }) => end <= name.start || start >= name.end || (start === name.start && end < name.end)),
  );
  const apart = known.filter(({ start }) => !worded.some((name) => name.start === start));
  return [...apart, ...worded].sort((a, b) => a.start - b.start);
}

/** A name counts as a town when it is tied to the weather or the site, or when the room is named beside it. */
export async function readPlace(text: string, { data, followUp, request }: ReadContext): Promise<SlotReading<string>> {
  const rooms = roomsIn(text, await data.catalogue());
  const isRoom = (name: Found<string>) => rooms.some(({ start, end }) => start < name.end && name.start < end);
  const cued = CUED_PLACES.flatMap((source) => namesBy(source, text));
  const loose = rooms.length > 0 && !followUp ? namesBy(LOOSE_PLACE, rooms.reduce(blanked, text)) : [];
  for (const { value } of loose.filter(({ value }) => !cued.some((name) => name.value === value))) {
    const slip = await misspeltRoom(value, request, data);
    if (slip) return slip;
  }
  // A tag may hold the town too.
  const isTown = (name: Found<string>) => !isRoom(name) || (rooms.length > 1 && !new RegExp(KIND).test(name.value));
  const [place] = [...cued.filter(isTown), ...loose.filter(({ start }) => !/and $/.test(text.slice(0, start)))];
  const again = [...cued, ...loose].filter(({ value }) => value === place?.value);
  if (!place || !followUp) return place && foundIn(place.value, again);
  // After an estimate, the weather somewhere may be a question of its own.
  return holds(CHANGE, text) ? foundIn(place.value, [...again, ...spansOf(WEATHER_WORDS, text)]) : undefined;
}

/** The names as they are stored, or as they were typed if the data has no such room. */
export async function readRooms(text: string, { data }: ReadContext): Promise<Found<string[]> | undefined> {
  const named = roomsIn(text, await data.catalogue());
  const all = spansOf(ALL_ROOMS, text);
  const rooms =
    named.length + all.length > 0
      ? named
      : [LOOSE_ROOM, PLAIN_ROOM].flatMap((source) => namesBy(source, text)).slice(0, 1);
  // "Studio 1 and 2"
  const short = rooms.flatMap(({ value, end }) => {
    const [match] = text
      .slice(end, end + 12)
      .matchAll(
        /^(?: and|,| &| vs\.?| versus) (\p{Lu}|\d{1,3})(?![\p{L}\p{N}:-]| to )(?= *[,.?]|$| (?:from|on|in|for|during|last|this|between)\b)/gu,
      );
    const kind = /^(.+ )(?:\p{Lu}|\d{1,3})$/u.exec(value)?.[1];
    return match && kind ? { value: kind + match[1], start: end, end: end + spanOf(match).end } : [];
  });
  const names = [...new Set([...rooms, ...short].map(({ value }) => value))];
  return foundIn(names.length > 0 ? names : [EVERY_ROOM], [...rooms, ...short, ...all]);
}
