import { rowsOf } from "../../../../../services/query/words/values.js";
import { isOwnDate } from "../../../../../services/sources/catalogue/tables.js";
import type { TableInfo } from "../../../../../state/catalogue.js";
import { is, type Place, type Span, type Token, tagged } from "../tokens.js";
import { isPast } from "../words/verbs.js";
import { type Draft, Unanswerable } from "./draft.js";
import { dateNamedBy } from "./events.js";

/** The date on which someone became one of the rows. */
const JOINING = /\b(sign ?up|signed up|join|hire|regist|enrol|since|founded)/;
/** Verbs by which a row comes to be, so that its own date tells when. */
const ENTERS = /^(g[eo]t|creat|enter|record|list)/;
/** The same for a thing. Of someone who has joined, they tell what that one did. */
const APPEARS = /^(c[ao]m|arriv|log|releas|publish|issu|ma[dk]|produc|open|receiv|wr[io]t|dated|submit|filed)/;
const HELPER = /\b((did|do|have) (we|you|they|i)|did|was|were|(has|have) been) $/i;

/** The verb before a word of time, if it has no other part in the query. */
function verbBefore(draft: Draft, time: Span): Span | undefined {
  const last = draft.tokens.findLast(({ end }) => end > 0 && end <= time.start);
  // The "give" of "did they give" has been passed over, as that of "give me" is.
  const { 1: bare = "" } = /\bdid.* (\p{L}+) $/iu.exec(draft.scope.text.slice(0, time.start)) ?? [];
  const start = time.start - bare.length - 1;
  if (bare && last && last.end < start && dateNamedBy(bare, draft.scope.home, draft.scope.schema))
    return { start, end: time.start - 1 };
  return draft.tokens.findLast(
    (token) => token.end > 0 && token.end <= time.start && tagged(token, "verb", "act", "have"),
  );
}

/** "Plots treated in June" go by the date of their treatments. */
export function dateOfRelatedEvent(draft: Draft, when: Token<"when">, root: TableInfo): Place | undefined {
  const verb = verbBefore(draft, when);
  const date = verb && dateNamedBy(draft.typed(verb).toLowerCase(), root, draft.scope.schema);
  const ownRows = draft.all("measure").every(({ counted }) => is(counted, "table"));
  return date?.table !== root && ownRows && draft.all("table").length === 0 ? date : undefined;
}

/** What customers did in 2025, or how many there were then, is not told by the date on which they signed up. */
export function refuseUnrelatedDate(draft: Draft, time: Span, { table, column }: Place): void {
  const { schema, text } = draft.scope;
  const verb = verbBefore(draft, time);
  const words = verb ? draft.typed(verb).toLowerCase() : "";
  if (!verb || ENTERS.test(words) || isOwnDate(column, table)) return;
  const named = dateNamedBy(words, table, schema);
  const events = schema.referrers(table).filter((each) => each !== table && each.dateColumn);
  const isThing = table.labelColumns.length > 0 && events.length > 0;
  const lasts = JOINING.test(column.label) || (isThing && !APPEARS.test(words));
  if (named ? named.table === table : !lasts) return;
  const start = HELPER.exec(text.slice(0, verb.start))?.index ?? verb.start;
  const own = isPast(column.label) ? column.label.replace(/ (on|at|date)$/, "") : `had their ${column.label}`;
  const rewordings = [...events.map((each) => `had ${rowsOf(each)}`), own];
  throw new Unanswerable(
    { start, end: verb.end },
    `I cannot tell which date {} is about. It may not be the ${table.label}'s ${column.label}.`,
    verb.end + 1 === time.start ? rewordings : [],
  );
}
