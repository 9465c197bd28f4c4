import { ANSWERS } from "./answers.js";
import { COMPARING_ANSWERS } from "./comparing-answers.js";
import { EVERYDAY_ANSWERS } from "./everyday-answers.js";
import { LONG_ANSWERS } from "./long-answers.js";
import { NEAR_MISSES } from "./near-misses.js";
import { REPORT_ANSWERS } from "./report-answers.js";
import { SUMMARY_ANSWERS } from "./summary-answers.js";
import { TERSE_ANSWERS } from "./terse-answers.js";
import { VARIED_ANSWERS } from "./varied-answers.js";

/** Model-written texts with their tables. False figures stand in «marks». */
export const SAMPLES = [
  ...ANSWERS,
  ...LONG_ANSWERS,
  ...REPORT_ANSWERS,
  ...VARIED_ANSWERS,
  ...EVERYDAY_ANSWERS,
  ...TERSE_ANSWERS,
  ...COMPARING_ANSWERS,
  ...SUMMARY_ANSWERS,
  ...NEAR_MISSES,
];
