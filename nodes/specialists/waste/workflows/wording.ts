/** Verbs that send a record to a facility or producer. */
export const MOVE = "move|assign|reassign|reroute|redirect";

/** Verbs that give a field a value. */
export const SET = `set|change|update|correct|fix|edit|amend|modify|adjust|switch|make|raise|increase|lower|reduce|decrease|mark|flag|record|log|put|${MOVE}`;

/** Verbs that name a status. */
export const STATUS_VERBS: Record<string, string> = {
  reject: "rejected",
  refuse: "rejected",
  fail: "rejected",
  accept: "accepted",
  approve: "accepted",
  pass: "accepted",
  deliver: "delivered",
  cancel: "cancelled",
  suspend: "suspended",
  expire: "expired",
  activate: "active",
  reactivate: "active",
  reinstate: "active",
};

export const DELETE = "delete|erase|remove";
export const CLEAR = "clear|unset|remove|delete|erase";
export const RESET = "reset|wipe|clear|empty|erase|delete|purge";

export const CHANGE_VERBS = [
  SET,
  ...Object.keys(STATUS_VERBS),
  CLEAR,
  RESET,
  "rename|extend|renew|create|add|register",
].join("|");

const LOOK_UPS = String.raw`everything|details?|info\w*|about|describe|look|happened|summar\w+|overview|story|profile|complian\w+|compl(?:y|ies)|contract|validate`;

/** Lets most questions by without loading the grammar or the data. */
export const MAY_CONCERN_RECORDS = new RegExp(String.raw`\b(?:${CHANGE_VERBS}|${LOOK_UPS})\b`, "i");

/** A pattern for the whole of a request. */
export const form = (source: string): RegExp => new RegExp(`^(?:${source})$`, "iu");
