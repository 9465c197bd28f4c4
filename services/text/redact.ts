/** Removes passwords in addresses, and the values of the environment's keys and tokens. */
export function redact(text: string): string {
  let safe = text.replace(/(:\/\/[^\s:/@]*:)[^\s@]+@/g, "$1***@");
  for (const [name, value] of Object.entries(process.env)) {
    if (value && value.length >= 8 && /KEY|TOKEN|SECRET|PASSWORD/.test(name)) safe = safe.replaceAll(value, "***");
  }
  return safe;
}
