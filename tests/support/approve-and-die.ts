// Approves the change that thread "t" of a home waits with, and is killed at the named moment.

import { Records } from "../../services/stores/records.js";
import { CheckedWaste } from "../../services/waste/checked.js";
import { createAssay } from "../../src/index.js";

const [home, moment] = process.argv.slice(2);
const dieAt = (now) => now === moment && process.kill(process.pid, "SIGKILL");

const { claim } = Records.prototype;
Records.prototype.claim = function (...args) {
  dieAt("approved");
  return claim.apply(this, args);
};

function* watched(changes) {
  dieAt("begun");
  for (const change of changes) {
    yield change;
    dieAt("midway");
  }
}

const { commit } = CheckedWaste.prototype;
CheckedWaste.prototype.commit = function (...args) {
  const apply = this.store.apply.bind(this.store);
  this.store.apply = (changes) => apply(watched(changes)).then(() => dieAt("written"));
  return commit.apply(this, args);
};

const assay = await createAssay({ home, timeZone: "UTC" });
await assay.resume("t", { approve: true });
await assay.close();
