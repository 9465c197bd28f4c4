import { type AnyNode, type Element, isTag, type ParentNode } from "domhandler";
import { findAll, findOne, textContent } from "domutils";
import { parseDocument } from "htmlparser2";

export const parseXml = (text: string): ParentNode => parseDocument(text, { xmlMode: true });

/** Also for fragments of JATS, which hold HTML's entities and undeclared prefixes. */
export const parseHtml = (text: string): ParentNode =>
  parseDocument(text, { recognizeSelfClosing: true, recognizeCDATA: true });

/** Without its prefix, which each publisher chooses. */
export const nameOf = ({ name }: Element): string => name.slice(name.indexOf(":") + 1);

export const hasClass = ({ attribs }: Element, pattern: RegExp): boolean =>
  (attribs.class ?? "").split(/\s+/).some((name) => pattern.test(name));

export const childrenOf = (node: ParentNode | undefined, name?: string): Element[] =>
  (node?.children ?? []).filter(isTag).filter((child) => name === undefined || nameOf(child) === name);

export const firstIn = (node: ParentNode | undefined, name: string): Element | undefined =>
  findOne((element) => nameOf(element) === name, node?.children ?? []) ?? undefined;

export const allIn = (node: ParentNode, name: string): Element[] =>
  findAll((element) => nameOf(element) === name, node.children);

/** One line, without the characters that steer a terminal or reorder text. */
export const oneLine = (text: string): string =>
  text
    .replace(/\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

export const textIn = (node?: AnyNode): string => (node ? oneLine(textContent(node)) : "");

export const fieldOf = (node: ParentNode | undefined, name: string): string | undefined =>
  textIn(childrenOf(node, name)[0]) || undefined;
