const THEME_KEY = 'ludus-theme';
const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem(THEME_KEY) ?? '';

/** Back at the system's own theme, the page follows the system again. */
function switchTheme(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  dataset.theme = dataset.theme === opposite ? '' : opposite;
  localStorage.setItem(THEME_KEY, dataset.theme);
}

export function ThemeButton() {
  return (
    <button
      className="button quiet"
      onClick={switchTheme}
      aria-label="Switch between light and dark"
      title="Light or dark"
    >
      <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden>
        <circle cx="9" cy="9" r="7.5" fill="none" stroke="currentColor" strokeWidth="1.5" />
        <path d="M9 1.5a7.5 7.5 0 0 1 0 15z" fill="currentColor" />
      </svg>
    </button>
  );
}
