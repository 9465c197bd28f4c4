import type { Catalogue } from "../../state/catalogue.js";

/** What an answer says of the sources that could not be read when it was planned. */
export const leftOut = ({ problems }: Catalogue): string[] =>
  problems.map(({ source, message }) => `${source} was left out. ${message}`);
