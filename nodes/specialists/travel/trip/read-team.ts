import { z } from "zod";
import { findTeam } from "../../../../services/people/find-team.js";
import { blanked, spanOf } from "../../../../services/text/spans.js";
import { fold } from "../../../../services/text/words.js";
import type { Assumption } from "../../../../state/evidence.js";
import type { Found } from "../../../../state/workflow.js";

export const Team = z.object({ person: z.string(), whole: z.boolean(), withHead: z.boolean().optional() });
export type Team = z.infer<typeof Team>;

const NAME = String.raw`(\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)?)`;
const AND_THEIR_TEAM = new RegExp(`(?<=\\S )${NAME} (?:and|with) (?:his|her|their) (whole |entire )?team\\b`, "u");
const HEAD =
  /\b(?:(including|include|with|plus|and|counting)|(?:without|excluding|not (?:including|counting)))\s+(?=(\S+)(?: (\S+))?)/giu;

/** The team that the text names. With an `earlier` one, "including Raj" alone changes that. */
export function readTeam(text: string, earlier?: Team): Found<Team> | undefined {
  const together = AND_THEIR_TEAM.exec(text);
  if (together?.[1])
    return { value: { person: together[1], whole: Boolean(together[2]), withHead: true }, ...spanOf(together) };
  const found = findTeam(text);
  const team = found ? { person: found.value, whole: found.whole } : earlier;
  if (!team) return undefined;
  const own = [...fold(team.person).split(" "), "him", "her", "himself", "herself"];
  const isOwn = (word = "") => own.includes(fold(word));
  const head = [...(found ? blanked(text, found) : text).matchAll(HEAD)].find((match) => isOwn(match[2]));
  if (!head) return found && { value: team, start: found.start, end: found.end };
  const [, included, first = "", second = ""] = head;
  const span = { start: head.index, end: spanOf(head).end + first.length + (isOwn(second) ? second.length + 1 : 0) };
  const also = found && [{ start: found.start, end: found.end }];
  return { value: { ...team, withHead: Boolean(included) }, ...span, also };
}

export const describeTeam = ({ person, whole, withHead }: Team): string =>
  `${person}'s ${whole ? "whole " : ""}team${withHead ? `, ${person} included` : ""}`;

export function assumedOf({ person, whole, withHead }: Team): Assumption[] {
  const value = `${whole ? "everyone below" : "those who report directly to"} ${person}, not counting ${person}`;
  return withHead === undefined ? [{ name: "team", value, from: "default" }] : [];
}
