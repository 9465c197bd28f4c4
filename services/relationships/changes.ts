import { AssayError } from "../../state/errors.js";
import type { Changes } from "./contract.js";

/** Of an entity or link that is given twice, the later stands. */
export const distinct = ({ entities = [], links = [] }: Changes) => ({
  entities: [...new Map(entities.map((entity) => [entity.id, entity])).values()],
  links: [...new Map(links.map((link) => [JSON.stringify([link.from, link.type, link.to]), link])).values()],
});

export const looseLink = (cause?: unknown): AssayError =>
  new AssayError("bad_input", "A link leads from or to something that is not stored, so nothing was changed.", {
    cause,
  });
