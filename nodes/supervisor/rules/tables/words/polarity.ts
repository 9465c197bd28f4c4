import { isAmount } from "../schema.js";
import { is, type Token, tagged, Unclear } from "../tokens.js";

export const BETTER_WHEN_HIGH =
  /score|rating|stars|grade|revenue|sales|profit|sold|sell|quantity|points|satisfaction|yield|output|efficiency|income|margin/i;
const BETTER_WHEN_LOW = /\b(delay|wait|waiting|late|overdue|downtime|latency|error|defect|failure|complaint)s?\b/;

/** Turns "best" and "worst" round for an amount of which less is better, and asks where either may be. */
export function withPolarity(tokens: Token[], text: string): Token[] {
  const owns = (token: Token) => is(token, "table") && !token.plural && is(tokens[tokens.indexOf(token) + 1], "column");
  const solid = (token: Token) => !is(token, "fn") && !tagged(token, "is", "single", "overall") && !owns(token);
  return tokens.map((token, index) => {
    if (!is(token, "extreme") || !token.judged) return token;
    const amount = tokens.slice(index + 1).find(solid) ?? tokens.slice(0, index).findLast(solid);
    if (!is(amount, "column") || !isAmount(amount.column) || amount.implied) return token;
    const { label } = amount.column;
    if (BETTER_WHEN_LOW.test(label))
      return { ...token, direction: token.direction === "asc" ? "desc" : "asc", judged: false, amount: amount.plural };
    if (BETTER_WHEN_HIGH.test(`${text.slice(amount.start, amount.end)} ${label}`)) return token;
    throw new Unclear(token, "Does {} mean the highest or the lowest?", ["highest", "lowest"]);
  });
}
