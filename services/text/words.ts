/** Lower case, without accents or punctuation: the form in which names and values are compared. */
export function fold(text: string): string {
  return text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** The folded words of a name, however it is cased: `NetWeight_kg` gives net, weight, kg. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll}|\p{N})(\p{Lu})/gu, "$1 $2").replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, "$1 $2");
  return fold(spaced).split(" ").filter(Boolean);
}

/** The name by which queries know a table or column. */
export const snakeCase = (name: string): string => wordsOf(name).join("_");

const lists: { conjunction?: Intl.ListFormat; disjunction?: Intl.ListFormat } = {};

export function listOf(items: string[], type: keyof typeof lists = "conjunction"): string {
  lists[type] ??= new Intl.ListFormat("en-GB", { type });
  return lists[type].format(items);
}

/** At most so many items, and then a word for the rest. */
export const firstFew = <Item>(items: Item[], most: number, rest = "others"): (Item | string)[] =>
  items.length > most ? [...items.slice(0, most), rest] : items;

/** A word such as pH keeps its small letter. */
export const capitalize = (text: string): string =>
  /^\p{Ll}\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** A request on one line, without its last marks or a closing "please". */
export const tidied = (request: string): string =>
  request
    .replace(/\s+/g, " ")
    .trim()
    .replace(/(?:,? (?:please|thanks))?[ .?!]*$/i, "");
