const visible = (text: string) => text.replace(/\p{Bidi_Control}/gu, "").replace(/[\p{Cc}\u2028\u2029]/gu, " ");

/** On one line, with nothing that Markdown would take for markup. */
export const escaped = (text: string) =>
  visible(text)
    .trim()
    .replace(/[\\`*_[\]<>|~#$]|&(?=#?\w{1,32};)/g, "\\$&")
    .replace(/^[-+=](?![\d.])/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
