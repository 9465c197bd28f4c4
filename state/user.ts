/** Who asks and writes when no user is named. */
export const DEFAULT_USER = "local";
