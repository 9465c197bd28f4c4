import type { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Node = JsonSchema | boolean;

/** The keywords that every provider takes. Bounds, patterns and formats are left for zod to check. */
export type Schema = {
  type?: string;
  description?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: false;
};

const isPresent = <T>(value: T | undefined): value is T => value !== undefined;

/** The alternatives of a union, however it is spelled or nested. */
function branchesOf(node: Node | undefined): Node[] {
  if (typeof node !== "object") return node === undefined ? [] : [node];
  const union = node.anyOf ?? node.oneOf;
  if (union) return union.flatMap(branchesOf);
  if (Array.isArray(node.type)) return node.type.map((type) => ({ ...node, type }));
  return [node];
}

const itemsOf = (node: JsonSchema): Node[] => [...(node.prefixItems ?? []), node.items || []].flat();
const allowsNull = (node: Node) =>
  branchesOf(node).some((branch) => branch === true || (branch && branch.type === "null"));

function reduce(node: Node, optional = false): Schema | undefined {
  if (typeof node === "boolean") return undefined;
  const branches = branchesOf(node).map(reduceBranch);
  if (optional && !allowsNull(node)) branches.push({ type: "null" });
  if (!branches.every(isPresent) || branches.length === 0) return undefined;
  const { description } = node;
  if (branches.length === 1) return { ...branches[0], ...(description && { description }) };
  const anyOf = branches.map((branch) => (branch.description === description ? withoutDescription(branch) : branch));
  return { anyOf, ...(description && { description }) };
}

const withoutDescription = ({ description: _, ...rest }: Schema): Schema => rest;

function reduceBranch(node: Node): Schema | undefined {
  if (typeof node === "boolean" || typeof node.type !== "string") return undefined;
  const base = { type: node.type, ...(node.description && { description: node.description }) };
  if (node.type === "array") {
    const items = reduce({ anyOf: itemsOf(node).map((item) => (typeof item === "boolean" ? {} : item)) });
    return items && { ...base, items };
  }
  if (node.type === "object") {
    const entries = Object.entries(node.properties ?? {});
    const properties: Record<string, Schema> = {};
    for (const [key, value] of entries) {
      const property = reduce(value, !node.required?.includes(key));
      if (!property) return undefined;
      properties[key] = property;
    }
    if (entries.length === 0 || node.additionalProperties) return undefined;
    return { ...base, properties, required: Object.keys(properties), additionalProperties: false };
  }
  const values = node.const === undefined ? node.enum : [node.const];
  return values && node.type !== "null" ? { ...base, enum: values } : base;
}

/**
 * Every object is closed and every property required, an optional one as nullable. Gives undefined for what the subset
 * cannot say without ruling out a valid reply: a map, recursion, a value of any type, or a root that is not an object.
 */
export function portableSchema(schema: JsonSchema): Schema | undefined {
  return schema.type === "object" ? reduce(schema) : undefined;
}

/** Undoes `portableSchema` on a reply: drops each null that stands for an optional property left out. */
export function withoutStandInNulls(value: unknown, nodes: Node[]): unknown {
  const branches = nodes.flatMap(branchesOf).filter((branch) => typeof branch === "object");
  if (Array.isArray(value)) {
    const items = branches.flatMap(itemsOf);
    return value.map((item) => withoutStandInNulls(item, items));
  }
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    const declared = branches.map((branch) => branch.properties?.[key]).filter(isPresent);
    const required = branches.every((branch) => !branch.properties?.[key] || branch.required?.includes(key));
    return inner === null && !required && !declared.some(allowsNull)
      ? []
      : [[key, withoutStandInNulls(inner, declared)]];
  });
  return Object.fromEntries(entries);
}
