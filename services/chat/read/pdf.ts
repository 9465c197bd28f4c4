import { getDocumentProxy } from "unpdf";
import { Unreadable } from "./batch.js";
import { READ_LIMITS } from "./limits.js";

/** Stops at the limits, and `isCut` then tells that pages are left. */
export async function readPdf(bytes: Uint8Array): Promise<{ text: string; isCut: boolean }> {
  try {
    // The reader takes over the memory that it is given.
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    try {
      let [text, page] = ["", 0];
      while (page < Math.min(pdf.numPages, READ_LIMITS.pdfPages) && text.length <= READ_LIMITS.attachmentCharacters) {
        page += 1;
        const { items } = await (await pdf.getPage(page)).getTextContent();
        text += `${items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("")}\n\n`;
      }
      return { text, isCut: page < pdf.numPages };
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (cause) {
    const isLocked = cause instanceof Error && cause.name === "PasswordException";
    throw new Unreadable(isLocked ? "The PDF has a password." : "The PDF is damaged.", { cause });
  }
}
