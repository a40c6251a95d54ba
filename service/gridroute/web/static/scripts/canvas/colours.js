// The canvas's colours, which the style sheet sets for light and for dark.

const NAMES = "paper ink rule open wall solid light heavy explored route start goal waypoint broken danger";
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function read() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(NAMES.split(" ").map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

export let colours = read();
darkScheme.addEventListener("change", () => (colours = read()));

export const onNewColours = (redraw) => darkScheme.addEventListener("change", redraw);
