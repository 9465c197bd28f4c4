/** Cut at a word, so that no figure loses a digit, and marked as cut. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  const space = text.lastIndexOf(" ", most);
  return `${text.slice(0, space > 0 ? space : most)} …`;
}
