/** Beside the limits on any file, in `LIMITS`. */
export const READ_LIMITS = {
  archiveEntries: 500_000,
  messageCharacters: 100_000,
  /** Of an id, a channel or an author. */
  nameCharacters: 500,
  attachmentBytes: 25 * 1024 ** 2,
  attachmentCharacters: 50_000,
  pdfPages: 200,
};
