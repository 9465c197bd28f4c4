import { prune as pruneStorage } from "../../../services/stores/prune.js";
import { openStorage } from "../../../services/stores/storage.js";
import { counted } from "../../../services/text/prose.js";
import { listOf } from "../../../services/text/words.js";
import { engineOptions } from "../engine-options.js";
import type { Run } from "../program.js";

const DAY_MS = 86_400_000;

export const prune: Run = async (_, flags, terminal) => {
  const { settings } = engineOptions(flags);
  const { olderThan = Number.POSITIVE_INFINITY, dryRun = false } = flags;
  const before = Math.max(0, Date.now() - Math.round(olderThan * DAY_MS));
  const storage = await openStorage(settings);
  const pruned = await pruneStorage(storage, { before, dryRun }).finally(storage.close);
  const { threads, runs, results, cacheEntries } = pruned;
  const removed = listOf([
    counted(threads, "thread"),
    counted(runs, "server run"),
    counted(results, "result"),
    counted(cacheEntries, "expired cache item"),
  ]);
  const place = settings.databaseUrl ? "the database" : settings.home;
  if (flags.json) terminal.printJson({ ...pruned, dryRun });
  else terminal.print([`${dryRun ? "Would remove" : "Removed"} ${removed} from ${place}.`]);
  return 0;
};
