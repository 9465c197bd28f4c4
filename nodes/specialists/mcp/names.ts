/** Two underscores, so that the `search` of a server named `web` does not take the place of `web_search`. */
export const prefixOf = (server: string): string => `${server}__`;

/** Assay's own tool that lists a server's. MCP allows no colon in a tool's name. */
export const listingOf = (server: string): string => `${prefixOf(server)}:tools`;
