const CUES =
  /\b(?:teams?|team_\w+|teammates?|report(?:s|ing|ees?)?|manag\w+|boss\w*|supervis\w+|peers?|colleagues?|subordinates?|org|organi[sz]ation\w*|hierarch\w+|chain of command|works? (?:for|under|with)|(?:everyone|everybody|people|who(?: is|'s)?) (?:under|below|above|leads|heads)|headcount|cypher|neo4j)\b/i;
const BY_NAME = /\b(?:[Uu]nder|[Bb]elow|[Bb]eneath|[Aa]bove) \p{Lu}\p{Ll}/u;

/** Whether a text may be about who works for whom. */
export const suits = (topic: string): boolean => CUES.test(topic) || BY_NAME.test(topic);
