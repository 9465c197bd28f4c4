import { z } from "zod";
import { listOf } from "../../../services/text/words.js";
import { findGuide } from "../../../services/travel/find-guide.js";
import { type Entry, type GuidePage, PLACE_NAME, Section } from "../../../services/travel/guide.js";
import { AssayError } from "../../../state/errors.js";
import { defineTool } from "../../../state/specialist.js";
import { GUIDE_TOPIC, SOURCES } from "./words.js";

const COLUMNS = ["section", "name", "description", "url", "address", "hours", "price", "kind", "page"] as const;
/** Of one section of one page. */
const MOST_ROWS = 40;
const MOST_IN_PASSAGE = 8;

const KINDS: Entry["kind"][] = ["listing", "dish", "mention", "text"];
const isOf = (wanted: Section) => (entry: Entry) => entry.section === wanted;
const line = ({ name, description, hours, price }: Entry) =>
  [`${name}: ${description}`, hours && `Hours: ${hours}.`, price && `Price: ${price}.`].filter(Boolean).join(" ");

function citationOf({ title, url }: GuidePage) {
  return url
    ? {
        id: `wikivoyage:${title.replace(/[\s,;]+/g, "_")}`,
        title: `${title}, by Wikivoyage's writers, CC BY-SA 4.0`,
        url,
      }
    : { id: `sample-guide:${title}`, title: `${title}, in ${SOURCES.sample}` };
}

export const travelGuide = defineTool({
  name: "travel_guide",
  description:
    "What to see, do, eat and drink in a town or region, from Wikivoyage. Gives rows of section, name, description, url, address, hours and price.",
  input: z.object({
    place: z.string().trim().describe('Only its name, such as "Lisbon" or "Paris, Texas"'),
    sections: z.array(Section).optional(),
  }),
  effect: "read",
  callsServices: true,
  untrusted: true,
  analyses: true,
  suits: (topic) => GUIDE_TOPIC.test(topic),
  async run({ place, sections: given }, context) {
    if (!PLACE_NAME.test(place)) throw new AssayError("unclear", 'Which place? Give only its name, such as "Lisbon".');
    const sections = given?.length ? [...new Set(given)] : Section.options;
    const { pages, sample, warnings, missing } = await findGuide(place, sections, context);
    const used = pages.filter((page, index) => index === 0 || page.entries.length > 0);
    const groups = sections.flatMap((section) =>
      used.map(({ title, url, entries }) =>
        entries.filter(isOf(section)).map((entry) => ({ ...entry, url: entry.url ?? url, page: title })),
      ),
    );
    const rows = groups
      .flatMap((group) => group.slice(0, MOST_ROWS))
      .toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
      .toSorted((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section));
    const passages = used.map((page) => {
      const first = sections.flatMap((section) => page.entries.filter(isOf(section)).slice(0, MOST_IN_PASSAGE));
      return { ...citationOf(page), text: first.map(line).join("\n") };
    });
    const credit = `The guide's text is from Wikivoyage (${pages[0].url}), under CC BY-SA 4.0.`;
    return {
      table: {
        columns: COLUMNS.map((name) => ({ name })),
        rows: rows.map((row) => COLUMNS.map((c) => row[c] ?? null)),
      },
      passages: passages.filter(({ text }) => text),
      citations: used.map(citationOf),
      warnings: sample ? warnings : [credit, ...warnings],
      missing,
      complete: groups.every((group) => group.length <= MOST_ROWS),
      source: sample ? SOURCES.sample : SOURCES.wikivoyage,
      interpretation: `What to ${listOf(sections)} in ${pages[0].title}`,
    };
  },
});
