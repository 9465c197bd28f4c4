import { setImmediate } from "node:timers/promises";

/** Of length 1 or less. It lists the dimensions that it has, so that words and embeddings are clustered alike. */
export interface Vector {
  at: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface Space {
  vectors: Vector[];
  dimensions: number;
  /** The least mean similarity to a group's members at which a vector belongs with them. */
  threshold: number;
}

/** A seed with this many members is a cluster. */
const LEAST_MEMBERS = 3;
/** Bounds the work for one vector. Beyond it the oldest of the smallest seeds is given up. */
const MOST_GROUPS = 400;
/** A member stays down to this share of the threshold, so that one on the edge does not come and go. */
const STAYING = 0.6;
/** A larger cluster is split if it has parts that hold together this much better. */
const CROWDED = { members: 30, tighter: 1.5 };
const BETWEEN_PAUSES = 250;

/** Members are places in the space's vectors. */
class Group {
  readonly members: number[] = [];
  private readonly sum: Float32Array;

  constructor(
    private readonly space: Space,
    members: number[],
  ) {
    this.sum = new Float32Array(space.dimensions);
    for (const member of members) this.add(member);
  }

  add(member: number): void {
    const { at = [], values = [] } = this.space.vectors[member] ?? {};
    for (let index = 0; index < at.length; index++) {
      const dimension = at[index] ?? 0;
      this.sum[dimension] = (this.sum[dimension] ?? 0) + (values[index] ?? 0);
    }
    this.members.push(member);
  }

  /** The mean over its members. Unlike the angle to their centre, it does not rise as a group grows vague. */
  similarityTo({ at, values }: Vector): number {
    const { sum } = this;
    let total = 0;
    for (let index = 0; index < at.length; index++) total += (sum[at[index] ?? 0] ?? 0) * (values[index] ?? 0);
    return total / this.members.length;
  }

  /** A member's mean similarity to the others. */
  fitOf(member: number): number {
    const [vector, size] = [this.space.vectors[member], this.members.length];
    if (!vector || size < 2) return 0;
    const own = Array.from(vector.values).reduce((sum, value) => sum + value * value, 0);
    return (this.similarityTo(vector) * size - own) / (size - 1);
  }

  mean(): Vector {
    const at: number[] = [];
    for (let dimension = 0; dimension < this.sum.length; dimension++) if (this.sum[dimension]) at.push(dimension);
    const values = Float32Array.from(at, (dimension) => (this.sum[dimension] ?? 0) / this.members.length);
    return { at: Uint32Array.from(at), values };
  }
}

/** Each of `loose` joins the nearest group, or starts a seed. */
async function place(space: Space, groups: Group[], loose: number[]): Promise<Group[]> {
  for (const [turn, member] of loose.entries()) {
    if (turn % BETWEEN_PAUSES === BETWEEN_PAUSES - 1) await setImmediate();
    const vector = space.vectors[member];
    if (!vector?.at.length) continue;
    let nearest: Group | undefined;
    let best = space.threshold;
    for (const group of groups) {
      const similarity = group.similarityTo(vector);
      if (similarity > best) [nearest, best] = [group, similarity];
    }
    if (nearest) nearest.add(member);
    else groups.push(new Group(space, [member]));
    if (groups.length > MOST_GROUPS) {
      const sizes = groups.map(({ members }) => members.length);
      groups.splice(sizes.indexOf(Math.min(...sizes)), 1);
    }
  }
  return groups;
}

/** Joins groups that are as near each other as a member must be, the nearest pair first. */
function merged(space: Space, groups: Group[]): Group[] {
  const pairs = groups.flatMap((one, index) => {
    const mean = one.mean();
    return groups.slice(0, index).flatMap((other) => {
      const similarity = other.similarityTo(mean);
      return similarity > space.threshold ? [{ one, other, similarity }] : [];
    });
  });
  const joined = new Map<Group, Group>();
  const holderOf = (group: Group): Group => {
    const holder = joined.get(group);
    return holder ? holderOf(holder) : group;
  };
  for (const pair of pairs.sort((a, b) => b.similarity - a.similarity)) {
    const [one, other] = [holderOf(pair.one), holderOf(pair.other)];
    if (one === other || other.similarityTo(one.mean()) <= space.threshold) continue;
    for (const member of one.members) other.add(member);
    joined.set(one, other);
  }
  return groups.filter((group) => !joined.has(group));
}

const isCluster = ({ members }: Group) => members.length >= LEAST_MEMBERS;

/** A group that has drifted apart, or is crowded, gives way to its parts if they hold most of it. */
async function split(space: Space, group: Group): Promise<Group[]> {
  const { members } = group;
  const cohesion = members.reduce((sum, member) => sum + group.fitOf(member), 0) / members.length;
  const isLoose = cohesion < space.threshold;
  if (members.length < 2 * LEAST_MEMBERS || (!isLoose && members.length <= CROWDED.members)) return [group];
  const stricter = isLoose ? space : { ...space, threshold: cohesion * CROWDED.tighter };
  const least = isLoose ? LEAST_MEMBERS : members.length / 5;
  const parts = merged(stricter, await place(stricter, [], members)).filter((part) => part.members.length >= least);
  const held = parts.reduce((sum, part) => sum + part.members.length, 0);
  return parts.length > 1 && held > members.length / 2 ? parts : [group];
}

/** The health check: merges what is one topic, splits what is several, and lets go of members that no longer fit. */
async function healthy(space: Space, groups: Group[]): Promise<Group[]> {
  const checked: Group[] = [];
  for (const group of merged(space, groups).filter(isCluster)) {
    for (const part of await split(space, group)) {
      const fitting = part.members.filter((member) => part.fitOf(member) >= STAYING * space.threshold);
      checked.push(new Group(space, fitting));
    }
  }
  return checked.filter(isCluster);
}

const outside = (space: Space, groups: Group[]): number[] => {
  const placed = new Set(groups.flatMap(({ members }) => members));
  return [...space.vectors.keys()].filter((member) => !placed.has(member));
};

/** The largest first, each with its most typical member first. It starts from the `earlier` clusters. */
export async function cluster(space: Space, earlier: number[][] = []): Promise<number[][]> {
  let groups = earlier.filter(({ length }) => length > 0).map((members) => new Group(space, members));
  // The second round is for those that came before their cluster, and those that the health check let go.
  for (let round = 0; round < 2; round++) {
    groups = await healthy(space, await place(space, groups, outside(space, groups)));
  }
  return groups
    .map((group) => {
      const fits = group.members.map((member) => ({ member, fit: group.fitOf(member) }));
      return fits.sort((a, b) => b.fit - a.fit || a.member - b.member).map(({ member }) => member);
    })
    .sort((a, b) => b.length - a.length);
}
