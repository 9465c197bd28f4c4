import { faultOf } from "../state/errors.js";

/** A specialist's wording or insight is a nicety: if it throws, the results still reach the user. */
export function optionally<T>(specialist: string, hook: () => T): T | undefined {
  try {
    return hook();
  } catch (error) {
    process.emitWarning(`A render or insight function of ${specialist} threw: ${faultOf(error).message}`);
    return undefined;
  }
}
