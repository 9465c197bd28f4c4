import { readFileSync, statSync } from "node:fs";
import iconv from "iconv-lite";
import { AssayError, faultOf } from "../state/errors.js";
import { LIMITS } from "../state/limits.js";
import { encodingOf } from "./sources/files/formats/decode.js";

/** The text of a file of questions, in whichever encoding it was saved. `name` stands for it in a refusal. */
export async function readQuestionFile(path: string, name = path): Promise<string> {
  const unreadable = (cause: string) =>
    new AssayError("bad_input", `Cannot read ${name}: ${cause}. Give a plain text file of questions.`);
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile()) throw unreadable(file ? "it is not a file" : "it does not exist");
  if (file.size > LIMITS.questionFileBytes) throw unreadable(`it is over ${LIMITS.questionFileBytes / 1024 ** 2} MB`);
  const text = await encodingOf(path)
    .then((encoding = "utf-8") => iconv.decode(readFileSync(path), encoding))
    .catch((error: unknown) => Promise.reject(unreadable(faultOf(error).message)));
  if (text.includes("\0")) throw unreadable("it is not text");
  return text;
}
