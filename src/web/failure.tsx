import type { Loaded } from "./use-loaded.js";

/** Why something did not load, with a way to try again. Nothing when all is well. */
export function Failure({ of: { error, reload } }: { of: Omit<Loaded<unknown>, "value"> }) {
  if (!error) return null;
  return (
    <p class="failure" role="alert">
      {error}{" "}
      <button type="button" class="link" onClick={reload}>
        Try again
      </button>
    </p>
  );
}
