// Also loaded by itself, before the page is drawn, so that the other theme never flashes.
export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const STORED = "assay.theme";

export const storedTheme = (): Theme => THEMES.find((theme) => theme === localStorage.getItem(STORED)) ?? "system";

export function setTheme(theme: Theme): void {
  localStorage.setItem(STORED, theme);
  document.documentElement.dataset.theme = theme;
}

document.documentElement.dataset.theme = storedTheme();
