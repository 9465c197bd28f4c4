import { LastingOutage } from "../../state/errors.js";
import { isLoopback } from "../http/address.js";
import { listOf } from "../text/words.js";
import type { Guide, Section } from "./guide.js";
import { isOutage } from "./outage.js";
import { SAMPLE_PLACES, samplePage } from "./sample.js";
import type { GuideContext } from "./wikivoyage-api.js";

const SAMPLE_LABEL =
  "The sights and dishes are from a small bundled sample guide, with no restaurants, hours or prices.";

/** Wikivoyage's guide. The sample stands in when Assay is offline or Wikivoyage fails, and the two never mix. */
export async function findGuide(place: string, sections: Section[], context: GuideContext): Promise<Guide> {
  const page = samplePage(place, sections);
  const sample: Guide | undefined = page && { pages: [page], sample: true, warnings: [SAMPLE_LABEL], missing: [] };
  const { offline, wikivoyageUrl } = context.settings;
  if (offline && !isLoopback(new URL(wikivoyageUrl))) {
    if (sample) return sample;
    const covered = `The bundled sample guide covers only ${listOf(SAMPLE_PLACES)}.`;
    throw new LastingOutage(`Wikivoyage was not asked about ${place}, because Assay is offline. ${covered}`);
  }
  const { readWikivoyage } = await import("./wikivoyage.js");
  try {
    return await readWikivoyage(place, sections, context);
  } catch (error) {
    if (!sample || !isOutage(error)) throw error;
    return { ...sample, missing: [`${error.message} The bundled sample guide stands in.`] };
  }
}
