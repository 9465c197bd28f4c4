type Attributes = Record<string, string | number>;

/** XML has no way to spell most control characters. */
export const escaped = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `children` are markup. Text goes in through `label`. */
export function element(name: string, attributes: Attributes, children: string[] = []): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? Number(value.toFixed(1)) : escaped(value)}"`,
  );
  return `<${name}${pairs.join("")}${children.length > 0 ? `>${children.join("\n")}</${name}>` : "/>"}`;
}

/** An element that holds text, which stays text whatever is in it. */
export const label = (name: string, attributes: Attributes, text: string): string =>
  element(name, attributes, [escaped(text)]);
