// The canvas's colours, which the style sheet sets for light and for dark.

const NAMES = `paper ink rule open wall solid light heavy explored cold warm hot
  route start goal waypoint broken gate lowland highland danger robot-lightness`;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function read() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(NAMES.split(/\s+/).map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

export let colours = read();
darkScheme.addEventListener("change", () => (colours = read()));

export const onNewColours = (redraw) => darkScheme.addEventListener("change", redraw);

/** The first is gold, as a key should be. */
export const lockColour = (position) => `hsl(${(38 + position * 137.5) % 360} 80% ${colours["robot-lightness"]})`;

/** Steps of the golden angle keep the hues apart, however many robots there are. */
export const robotColour = (position) => `hsl(${(215 + position * 137.5) % 360} 65% ${colours["robot-lightness"]})`;
