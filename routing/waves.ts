import type { CheckedStep } from "../state/plan.js";
import type { Outcomes } from "../state/turn.js";

/**
 * What can start now, as chains that each stay within one specialist. `steps` are in dependency order. A write runs
 * alone, after every step listed before it and before every step listed after it.
 */
export function nextWave(steps: CheckedStep[], outcomes: Outcomes, maxConcurrency: number): CheckedStep[][] {
  const open = steps.filter(({ id }) => !outcomes[id]);
  const barrier = open.findIndex(({ effect }) => effect === "write");
  if (barrier === 0) return [open.slice(0, 1)];
  const candidates = barrier < 0 ? open : open.slice(0, barrier);
  const readyAfter = (chain: CheckedStep[]) => (step: CheckedStep) =>
    !chain.includes(step) && step.depends_on.every((id) => outcomes[id] || chain.some((link) => link.id === id));
  const ready = candidates.filter(readyAfter([]));
  const waiting = candidates.filter((step) => !ready.includes(step));
  const chains = ready.slice(0, maxConcurrency).map((first) => {
    const chain = [first];
    for (;;) {
      // Where a chain forks it ends, so that the branches run side by side in the next wave.
      const [next, ...others] = waiting.filter(readyAfter(chain));
      if (next?.specialist !== first.specialist || others.length > 0) return chain;
      chain.push(next);
    }
  });
  // Steps beyond the limit queue behind others, which spares a wave, but no chain takes more than an even share.
  const share = Math.ceil(ready.length / maxConcurrency);
  for (const step of ready.slice(maxConcurrency)) {
    const withRoom = chains.filter((chain) => chain[0]?.specialist === step.specialist && chain.length < share);
    withRoom.sort((a, b) => a.length - b.length)[0]?.push(step);
  }
  return chains;
}
