import { type Kysely, sql } from "kysely";
import { connectionApart, explained } from "./postgres.js";
import { LONGEST_WAIT_MS, type Turns } from "./turns.js";

const lockOf = (purpose: string, name: string) => sql`hashtextextended(${`assay ${purpose} ${name}`}, 0)`;

/** Holds the lock until `work` ends, its process dies, or its machine has not answered for about 25 seconds. */
function holding<Tables, T>(
  db: Kysely<Tables>,
  lock: ReturnType<typeof lockOf>,
  work: (transaction: Kysely<Tables>) => Promise<T>,
): Promise<T> {
  const held = db.transaction().execute(async (transaction) => {
    await sql`SET LOCAL lock_timeout = ${sql.lit(LONGEST_WAIT_MS)}; SET LOCAL idle_in_transaction_session_timeout = 0;
      SET LOCAL tcp_keepalives_idle = 10; SET LOCAL tcp_keepalives_interval = 5; SET LOCAL tcp_keepalives_count = 3;
      SET LOCAL transaction_isolation = 'read committed'`.execute(transaction);
    await sql`SELECT pg_advisory_xact_lock(${lock})`.execute(transaction);
    return work(transaction);
  });
  return explained(held);
}

/** Runs `work` in a transaction, while no other one of that name runs. */
export const writeAlone = <Tables, T>(
  db: Kysely<Tables>,
  name: string,
  work: (transaction: Kysely<Tables>) => Promise<T>,
) => holding(db, lockOf("write", name), work);

/** Turns among all processes that use the database. Those of one process wait in it, on no connection. */
export function postgresTurns<Tables>(url: string, db: Kysely<Tables>, name: string): Pick<Turns, "take" | "close"> {
  const apart = connectionApart(url);
  let last: Promise<unknown> = Promise.resolve();
  return {
    take(work) {
      const turn = last.then(() =>
        holding(apart.db, lockOf("turn", name), async () => {
          // The last holder may have died with a commit on its way, and this turn must see how that ends.
          await sql`SELECT pg_advisory_xact_lock(${lockOf("write", name)})`.execute(db);
          return work();
        }),
      );
      last = turn.catch(() => {});
      return turn;
    },
    close: () => last.then(apart.close),
  };
}
