import { AssayError } from "../../../state/errors.js";

/** A comment, a text, a name, or any other character. */
const TOKEN = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|'(?:\\[\s\S]|[^'\\])*'|"(?:\\[\s\S]|[^"\\])*"|(?:`[^`]*`)+|\w+|\.\.|\S/g;

const FIRST_WORD = /^(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)$/i;

/** A function that is not built in always has a namespace. These are the built-in ones that have one too. */
const BUILT_IN = new RegExp(
  `^(${[
    "(date|(local)?(date)?time)\\.(truncate|realtime|statement|transaction)",
    "datetime\\.fromepoch(millis)?",
    "duration\\.(between|inDays|inMonths|inSeconds)",
    "point\\.(distance|withinBBox)",
  ].join("|")})$`,
  "i",
);

export const refusal = (reason: string): AssayError =>
  new AssayError("bad_query", `This Cypher was not run: ${reason}.`);

/** Refuses what a plan does not show: options, another database, and functions that are not built in. */
export function checkText(text: string): void {
  // The server reads such escapes before all else, so one could end a text or spell a word unseen.
  if (/\\u/i.test(text)) throw refusal("it holds a \\u escape. Write the character itself");
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  if (!FIRST_WORD.test(tokens[0] ?? "")) throw refusal("only one statement that reads is allowed. Start it with MATCH");
  tokens.forEach((token, index) => {
    if (/[^\x21-\x7e]/.test(token) && !/^['"`]/.test(token))
      throw refusal("it has a name that is not ASCII. Put the name in backticks");
    if (/^USE$/i.test(token) && tokens[index - 1] !== ".") throw refusal("it may not choose a database. Leave out USE");
    if (token !== "(") return;
    let first = index - 1;
    while (tokens[first - 1] === ".") first -= 2;
    const name = tokens.slice(Math.max(first, 0), index).join("").replaceAll("`", "");
    if (name.includes(".") && !/^['"]/.test(name) && !BUILT_IN.test(name))
      throw refusal(`${name} is a procedure or a function that is not built in. Use MATCH and built-in functions`);
  });
}
