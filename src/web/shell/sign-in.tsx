import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/index.js";
import { key, RequestError } from "../api/request.js";
import { messageOf } from "../words.js";
import { Brand } from "./brand.js";

const WRONG = "That key is not known here. Check it, or ask whoever runs this server for a new one.";

export function SignIn({ onDone }: { onDone(): void }) {
  const field = useRef<HTMLInputElement>(null);
  const [error, setError] = useState(key.get() ? "Your key is no longer accepted." : "");
  useLayoutEffect(() => field.current?.focus(), []);

  async function submit(event: Event) {
    event.preventDefault();
    const typed = field.current?.value.trim() ?? "";
    // A header cannot carry other characters.
    if (!/^[ -~]+$/.test(typed)) return setError(WRONG);
    key.set(typed);
    try {
      await api.threads(1, 0);
      onDone();
    } catch (failure) {
      key.forget();
      setError(failure instanceof RequestError && failure.status === 401 ? WRONG : messageOf(failure));
    }
  }

  return (
    <main class="sign-in">
      <form onSubmit={submit}>
        <Brand />
        <h1>Sign in</h1>
        <p class="quiet">This server needs a key. It is kept in this browser until you sign out.</p>
        <label for="key">Your key</label>
        <input id="key" ref={field} type="password" autocomplete="current-password" required />
        {error && (
          <p class="failure" role="alert">
            {error}
          </p>
        )}
        <button type="submit" class="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
