import { Unsettled } from "../../state/errors.js";
import { capitalize, fold, listOf } from "../text/words.js";
import { type Guide, type GuidePage, type Section, splitPlace } from "./guide.js";
import { isOutage } from "./outage.js";
import { readPage } from "./wikitext.js";
import { fetchPages, type GuideContext, type WikiPage } from "./wikivoyage-api.js";

/** With fewer listings in a section, those of the place's districts or cities are read too. */
const ENOUGH_LISTINGS = 5;
const MOST_PARTS = 4;
const MOST_CHOICES = 8;
const PARTICLE = /^(?:de|del|della|di|da|do|dos|du|la|le|am|an|im|der|of|on|the|and|upon|sur)$/;

/** Titles are case-sensitive, and people are not. */
const titled = (text: string) =>
  text
    .toLowerCase()
    .replace(/[\p{L}\p{M}'’]+/gu, (word, at) => (at > 0 && PARTICLE.test(word) ? word : capitalize(word)));
const spellings = (text: string) => [text, titled(text), titled(text.replace(/^the /i, ""))];

async function findPage(place: string, context: GuideContext): Promise<WikiPage> {
  const { town, within } = splitPlace(place);
  const exact = [place, ...within.map((region) => `${town} (${region})`)].flatMap(spellings);
  const titles = [...new Set([...exact, ...spellings(town)])].slice(0, 12);
  const pages = await fetchPages(titles, context);
  const at = pages.findIndex(Boolean);
  const page = pages[at];
  const ask = (message: string, options: string[]) => new Unsettled(message, { words: place, options, lead: "in" });
  if (!page) throw ask(`Wikivoyage has no page on "${place}". Check the spelling, or name a larger place near it.`, []);
  if (page.ambiguous) {
    const options = readPage(page.title, page.wikitext).choices.slice(0, MOST_CHOICES);
    const which = options.length > 0 ? `Do you mean ${listOf(options, "disjunction")}?` : "Add its region or country.";
    throw ask(`Wikivoyage knows several places called "${town}". ${which}`, options);
  }
  if (exact.includes(titles[at] ?? "")) return page;
  const whereabouts = ` ${fold(readPage(page.title, page.wikitext).whereabouts)} `;
  if (within.some((region) => whereabouts.includes(` ${fold(region)} `))) return page;
  throw ask(`Wikivoyage has no page on "${place}". Do you mean its page "${page.title}" (${page.url})?`, [page.title]);
}

function read({ title, url, wikitext }: WikiPage, sections: Section[]): GuidePage & { parts: string[] } {
  const { entries, parts } = readPage(title, wikitext);
  return { title, url, parts, entries: entries.filter(({ section }) => sections.includes(section)) };
}

export async function readWikivoyage(place: string, sections: Section[], context: GuideContext): Promise<Guide> {
  const own = read(await findPage(place, context), sections);
  const guide: Guide = { pages: [own], sample: false, warnings: [], missing: [] };
  const town = (name: string) => fold(splitPlace(name).town).replace(/^the /, "");
  if (town(own.title) !== town(place)) guide.warnings.push(`Wikivoyage covers "${place}" on its page "${own.title}".`);

  const listed = (section: Section) => own.entries.filter((it) => it.section === section && it.kind === "listing");
  const thin = sections.filter((section) => listed(section).length < ENOUGH_LISTINGS);
  if (thin.length === 0 || own.parts.length === 0) return guide;
  try {
    for (const page of await fetchPages(own.parts.slice(0, MOST_PARTS), context)) {
      if (page && !page.ambiguous && !guide.pages.some(({ title }) => title === page.title))
        guide.pages.push(read(page, thin));
    }
  } catch (error) {
    if (!isOutage(error)) throw error;
    return { ...guide, missing: [`The pages on the parts of ${own.title} could not be read. ${error.message}`] };
  }
  const titles = guide.pages.slice(1).map(({ title }) => title);
  const unread = own.parts.slice(MOST_PARTS);
  if (titles.length > 0) guide.warnings.push(`${own.title} has listings on further pages. I read ${listOf(titles)}.`);
  if (unread.length > 0) guide.warnings.push(`I did not read the others, such as ${unread[0]}. Ask for one by name.`);
  return guide;
}
