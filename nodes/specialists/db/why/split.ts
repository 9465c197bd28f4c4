import type { Pair } from "./periods.js";
import type { Quantity } from "./quantity.js";

export type Tally = { amount: number; size: number };
export type Group = Pair<Tally> & { label: string; blank?: boolean };
type Nature = Pick<Quantity, "scale" | "counts" | "selective" | "sizedByRows">;

export interface Part extends Group {
  contribution: number;
  /** Its fraction of the change, and the fraction that its size alone would give it. */
  share: number;
  expected: number;
}

export interface Split {
  /** Those that push the change along come first. */
  parts: Part[];
  /** The few whose share of the change far exceeds their size. */
  leaders: Part[];
  /** Higher for fewer and smaller leaders that make up more of all movement. */
  score: number;
}

/** The fraction of a change that counts as most of it. */
export const MOST = 0.5;
const LEADERS = { most: 3, enough: 0.75, leastShare: 0.15, lead: 0.2, times: 2, cost: 0.1 };

export const sumOf = <Item>(items: Item[], read: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + read(item), 0);

export const figureOf = ({ amount, size }: Tally, { scale }: Nature): number =>
  scale === undefined ? amount : (scale * amount) / size;

/** Zero when the two figures differ only by rounding. */
export function changeOf({ before, after }: Pair<Tally>, nature: Nature): number {
  const [first, second] = [figureOf(before, nature), figureOf(after, nature)];
  return Math.abs(second - first) <= 1e-12 * Math.abs(first) ? 0 : second - first;
}

/**
 * Contributions add up to the change. For a quotient, a group's is the change in how far it pulls the whole from its
 * earlier level, so a group that only grows, at that level, contributes nothing.
 */
function contributionOf(group: Group, whole: Pair<Tally>, { scale }: Nature): number {
  if (scale === undefined) return group.after.amount - group.before.amount;
  const level = whole.before.amount / whole.before.size;
  const pull = (side: keyof typeof whole) => (group[side].amount - level * group[side].size) / whole[side].size;
  return scale * (pull("after") - pull("before"));
}

/** The period by whose rows a group's size is judged: an even change in a quotient falls on the later rows. */
export const sizingSide = ({ scale }: Nature, rowsBefore: number) =>
  scale === undefined && rowsBefore > 0 ? "before" : "after";

export function splitChange(groups: Group[], whole: Pair<Tally>, nature: Nature): Split {
  const change = changeOf(whole, nature);
  const side = sizingSide(nature, whole.before.size);
  const isSum = nature.scale === undefined && !nature.counts && !nature.selective && whole.before.amount > 0;
  const parts = groups
    .map((group): Part => {
      const contribution = contributionOf(group, whole, nature);
      // A group of few but large rows takes much of an even change in a total.
      const expected = Math.max(
        group[side].size / whole[side].size,
        isSum ? group.before.amount / whole.before.amount : 0,
      );
      return { ...group, contribution, share: contribution / change, expected };
    })
    .sort((a, b) => b.share - a.share || a.label.localeCompare(b.label));
  const leaders: Part[] = [];
  for (const part of parts.filter(standsOut).slice(0, LEADERS.most))
    if (sumOf(leaders, ({ share }) => share) < LEADERS.enough) leaders.push(part);
  const explained = sumOf(leaders, ({ share }) => share);
  const focus = explained / sumOf(parts, ({ share }) => Math.abs(share)) - sumOf(leaders, ({ expected }) => expected);
  const score = leaders.length === 0 ? -10 : focus - LEADERS.cost * leaders.length + (explained > MOST ? 2 : 0);
  return { parts, leaders, score };
}

const standsOut = ({ share, expected }: Part) =>
  share >= LEADERS.leastShare && (share - expected >= LEADERS.lead || share >= LEADERS.times * expected);

/** True when the groups only say again which rows have the outcome, as a reason for a refusal does. */
export function restatesOutcome(groups: Group[], { counts, selective, sizedByRows }: Nature): boolean {
  const named = groups.filter(({ blank }) => !blank);
  const shares = named.map(({ before, after }) => (before.amount + after.amount) / (before.size + after.size));
  return counts && selective && sizedByRows && shares.includes(1) && shares.every((share) => !share || share === 1);
}
