import { useState } from "preact/hooks";
import { capitalize } from "../../../services/text/words.js";
import { setTheme, storedTheme, THEMES, type Theme } from "../theme.js";

export function ThemeSwitch() {
  const [current, setCurrent] = useState(storedTheme);
  function pick(theme: Theme) {
    setTheme(theme);
    setCurrent(theme);
  }
  return (
    <fieldset class="themes" aria-label="Theme">
      {THEMES.map((theme) => (
        <label key={theme}>
          <input type="radio" name="theme" checked={theme === current} onChange={() => pick(theme)} />
          {capitalize(theme)}
        </label>
      ))}
    </fieldset>
  );
}
