/** Input past one of these is refused at once, by name. */
export const LIMITS = {
  questionCharacters: 8_000,
  planSteps: 30,
  /** Plans for one question, the first included. */
  plans: 4,
  retries: 10,
  fileBytes: 2 * 1024 ** 3,
  unpackedBytes: 1024 ** 3,
  /** JSON is parsed whole, in memory. */
  jsonBytes: 256 * 1024 ** 2,
  /** Of one table in a file. */
  columns: 2_000,
  requestBytes: 1024 ** 2,
  /** A report's or an evaluation's file of questions. */
  questionFileBytes: 1024 ** 2,
  reportQuestions: 200,
  evalQuestions: 1_000,
  /** Rows that one question of an evaluation may list. */
  evalRows: 1_000,
};

/** Rows of each table that an answer carries. `assay.table` gives the rest. */
export const ANSWER_ROWS = 200;
