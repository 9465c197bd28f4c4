/** The source of a pattern for any of the choices, several of which may stand in one text with ", " between them. */
export const anyOf = (...choices: string[]): string => `(?:${choices.join("|").replaceAll(", ", "|")})`;
