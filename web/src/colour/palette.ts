/** Colours with their shares of the picture. */

/** Percentages by "#rrggbb". */
export type Palette = Record<string, number>;

export const NAMED: Record<string, string> = {
  "#15171a": "black",
  "#8a8d90": "grey",
  "#ffffff": "white",
  "#c8302b": "red",
  "#ea8432": "orange",
  "#f0d03c": "yellow",
  "#7fa845": "green",
  "#2f5a2e": "dark green",
  "#a5cdee": "light blue",
  "#3f86d4": "blue",
  "#1d3263": "navy",
  "#8450a8": "purple",
  "#eba0b8": "pink",
  "#d8bc94": "sand",
  "#73502f": "brown",
};

const MOSTLY = 70;

export const colourName = (colour: string): string => NAMED[colour] ?? colour;

/** With the colour added or taken out. The shares start equal, and leave a little for the rest. */
export function toggled(palette: Palette, colour: string): Palette {
  const others = Object.keys(palette).filter((other) => other !== colour);
  const colours = colour in palette ? others : [...others, colour];
  const share = Math.min(MOSTLY, 5 * Math.floor(18 / colours.length));
  return Object.fromEntries(colours.map((each) => [each, share]));
}

export function inWords(palette: Palette): string {
  const shares = Object.entries(palette);
  const words = shares.map(([colour, share]) =>
    shares.length === 1 && share > 50
      ? `Mostly ${colourName(colour)}`
      : `${share}% ${colourName(colour)}`,
  );
  return words.join(", ");
}

/** From texts such as "3f86d4-40". */
export function paletteOf(texts: string[]): Palette {
  const matches = texts.map((text) =>
    /^([\da-f]{6})(?:-([1-9]\d?|100))?$/.exec(text.toLowerCase()),
  );
  return Object.fromEntries(
    matches.flatMap((match) => (match ? [[`#${match[1]}`, Number(match[2] ?? MOSTLY)]] : [])),
  );
}

export const textsOf = (palette: Palette): string[] =>
  Object.entries(palette).map(([colour, share]) => `${colour.slice(1)}-${share}`);
