import type { Runtime } from "../../../services/runtime.js";
import { suggestQuestions } from "../../../services/sources/catalogue/suggest.js";
import { faultOf } from "../../../state/errors.js";
import { redact } from "../../../state/redact.js";
import type { Caller } from "../../../state/user.js";

/** The page shows six suggestions, so this leaves room for a workflow's. */
const ON_TABLES = 5;

/** What the caller can ask about, and some questions to begin with. */
export async function overview(runtime: Runtime, { user, role, channels }: Caller) {
  const catalogue = await runtime.dataOf(user).catalogue();
  const workflows = runtime.registry.specialists.flatMap(({ workflows = [] }) => workflows);
  const examples = workflows.flatMap(({ example }) => example ?? []);
  const onTables = suggestQuestions(catalogue);
  const problems = catalogue.problems.map(({ message }) => message);
  const chat = await runtime.chat.channels(channels).catch((error) => {
    problems.push(faultOf(error).message);
    return [];
  });
  return {
    user,
    role,
    sample: catalogue.sample,
    model: runtime.models.has("planner"),
    channels: chat.map(({ name, messages }) => ({ name, messages })),
    tables: catalogue.tables.map(({ name, label, rowCount, columns }) => ({
      name,
      label,
      rows: rowCount,
      columns: columns.map((column) => column.name),
    })),
    problems: problems.map((message) => redact(message)),
    suggestions: [...onTables.slice(0, ON_TABLES), ...examples, ...onTables.slice(ON_TABLES)],
  };
}
