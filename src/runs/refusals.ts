import { AssayError } from "../../state/errors.js";

/** This process takes no more work. Another one will, or this one after a restart. */
export class Stopping extends AssayError {
  constructor(advice: string) {
    super("unavailable", `The server is stopping. ${advice}`);
  }
}

export class TooManyRuns extends AssayError {
  constructor(most: number) {
    super("unavailable", `You have ${most} unfinished runs, which is the limit. Wait for some, or cancel them.`);
  }
}
