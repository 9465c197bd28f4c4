import { createHash } from "node:crypto";
import { DateTime } from "luxon";
import { z } from "zod";
import { ownWords } from "../../../services/research/own-words.js";
import { type Page, searchWeb } from "../../../services/research/tavily.js";
import { namesData } from "../../../services/sources/catalogue/names-data.js";
import { findPeriods } from "../../../services/time/periods.js";
import { AssayError } from "../../../state/errors.js";
import type { Passage } from "../../../state/evidence.js";
import { defineTool } from "../../../state/specialist.js";
import type { Period } from "../../../state/workflow.js";

const QUERY_CHARACTERS = 400;
const MOST_PAGES = 10;
const NEWS_DAYS = 30;
const OUTSIDE =
  /\b(?:news|headlines?|web|internet|online|google|look up|world(?:wide)?|markets?|laws?|regulations?)\b/i;

const notSent = (why: string) =>
  new AssayError(
    "declined",
    `The search was not sent, because it held ${why}. Only your own words go to a search service, so ask again and name what to look up.`,
  );

/** A model's "current" or "winner" can be left out. Without a name or a number, the search would be about something else. */
function queryOf(text: string, typed: string, today: DateTime): { query: string; cut: boolean } {
  if (/\$\{\s*step\b/.test(text)) throw notSent("the result of another step");
  const { kept, foreign } = ownWords(text, typed, today);
  if (foreign.some((word) => /[\p{Lu}\p{N}]/u.test(word))) throw notSent("a name or number that you did not type");
  if (kept.length === 0) throw notSent("no word that you typed");
  return { query: kept.join(" "), cut: foreign.length > 0 };
}

function periodOf(words: string, today: DateTime, timeZone: string): Period {
  const [found, ...others] = findPeriods(words, { now: today.toJSDate(), timeZone });
  if (!found || found.problem || others.length > 0)
    throw new AssayError("unclear", found?.problem ?? 'Name one period to search, such as "last week".');
  const [from, to] = [found.value.from?.slice(0, 10), found.value.to?.slice(0, 10)];
  if (from && from > today.toFormat("yyyy-MM-dd"))
    throw new AssayError("declined", "That period has not begun, so nothing has been published in it.");
  return { from, to };
}

/** The id follows from the address, so two searches of one plan never give one id to two pages. */
function passageOf({ title, url, site, text, published }: Page): Passage {
  const id = `web-${createHash("sha256").update(url).digest("hex").slice(0, 5)}`;
  return { id, title: `${title} (${site}, ${published ?? "undated"})`, text, url };
}

export const webSearch = defineTool({
  name: "web_search",
  description:
    "Searches the web, and gives passages to cite. Use it for news and for public facts that change or may be newer than you know (who holds an office, prices, versions, results). Not for the user's data, nor for settled general knowledge.",
  input: z.object({
    query: z
      .string()
      .max(QUERY_CHARACTERS)
      .describe("only words that the user typed; never a reference or a data value"),
    news: z.boolean().default(false),
    period: z.string().max(100).optional().describe('of publication, in the user\'s words, such as "last week"'),
    limit: z.number().int().min(1).max(MOST_PAGES).default(5),
  }),
  effect: "read",
  callsServices: true,
  untrusted: true,
  // No reference is ever resolved, so no result can reach the service.
  keepsReferences: true,
  suits: (topic, catalogue) => OUTSIDE.test(topic) || !namesData(topic.split("\n").at(-1) ?? "", catalogue, "tables"),
  async run({ news, limit, ...input }, { web, settings, now, userWords }) {
    const today = DateTime.fromJSDate(now(), { zone: settings.timeZone });
    const { query, cut } = queryOf(input.query, userWords, today);
    const named = input.period && ownWords(input.period, userWords, today).foreign.length === 0 && input.period;
    const recent = news ? { from: today.minus({ days: NEWS_DAYS - 1 }).toFormat("yyyy-MM-dd") } : {};
    const { from, to }: Period = named ? periodOf(named, today, settings.timeZone) : recent;
    const pages = await searchWeb({ query, news, limit, from, to }, web, settings);
    const ordered = news ? pages.toSorted((a, b) => (b.published ?? "").localeCompare(a.published ?? "")) : pages;
    const period = [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(" ");
    return {
      passages: ordered.map(passageOf),
      source: "Tavily",
      interpretation: `A search of ${news ? "the news" : "the web"} for "${query}"${period && `, published ${period}`}`,
      warnings: [
        ...(cut ? [`Only words that you typed were searched for: "${query}".`] : []),
        ...(period ? [`The search covered what was published ${period}.`] : []),
        ...(pages.length > 0 ? ["This is what web pages say. Whether they are right has not been checked."] : []),
      ],
    };
  },
});
