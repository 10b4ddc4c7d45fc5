const PATHS = {
  account: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 20c1-4 4-5 8-5s7 1 8 5",
  album: "M7 3h13v14H7zM4 7v14h12M7 13l4-4 6 6",
  all: "M4 8V4h4m8 0h4v4m0 8v4h-4m-8 0H4v-4m5-7h6v6H9z",
  back: "M20 12H4m7-7-7 7 7 7",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13m-8 4v5m4-5v5",
  bookmark: "M6 4h12v17l-6-4-6 4z",
  brush: "M10 3h4v7h5v5H5v-5h5zM5 15v6h14v-6m-9 6v-3m4 3v-3",
  check: "m5 12 5 5 9-10",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4v5l3 2",
  close: "m6 6 12 12M18 6 6 18",
  comment: "M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2",
  copies: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  draw: "M3 15c3-5 7-10 9-9s-6 10-4 12 7-8 9-7-2 6 0 7c1 .5 3-1 4-2",
  ellipse: "M12 5a9 7 0 1 0 0 14 9 7 0 0 0 0-14",
  eraser: "M9 20l-5-5L14 5l7 7-8 8zm0 0h11M9 10l7 7",
  expand: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  fill: "m8 3 9 9-7 7-7-7 7-7M3 12h14m3 3c-3 4-1 5 0 5s3-1 0-5",
  filters: "M4 7h16M7 12h10m-7 5h4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  form: "M3 7h4m4-2h10v4H11zM3 17h4m4-2h10v4H11z",
  grid: "M4 4h7v7H4zm9 0h7v7h-7zM4 13h7v7H4zm9 0h7v7h-7z",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2m0 3v.1",
  key: "M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8m3 1 9-9m-3 3 3 3",
  lasso: "M12 4c5 0 9 2 9 6s-4 6-9 6-9-2-9-6 4-6 9-6M7 15c-2 2 2 3-1 6",
  layout: "M3 4h6v5H3zm10 2h8v6h-8zM5 13h5v6H5zm9 3h5v4h-5z",
  line: "M5 19 19 5",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  map: "m3 6 6-2 6 2 6-2v14l-6 2-6-2-6 2zm6-2v14m6-12v14",
  minus: "M5 12h14",
  motion: "M15 7a5 5 0 1 0 0 10 5 5 0 0 0 0-10M4 8h3m-5 4h5m-3 4h3",
  network:
    "M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M10.5 10.5 6 6m7.5 4.5L18 6m-7.5 7.5L6 18m7.5-4.5L18 18M3 3h3v3H3zm15 0h3v3h-3zM3 18h3v3H3zm15 0h3v3h-3z",
  next: "m9 5 7 7-7 7",
  open: "M12 15V4M7 9l5-5 5 5M5 20h14",
  overview: "M3 3h18v18H3zm6 0v18m6-18v18M3 9h18M3 15h18",
  palette: "M12 3a9 9 0 1 0 0 18c3 0 0-5 4-5h1c3 0 4-2 4-4 0-5-4-9-9-9M7.5 12h.1M10 8h.1m4.9.5h.1",
  pause: "M9 6v12m6-12v12",
  pen: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  picker: "m12 6 6 6m-4.5-4.5L17 4a2.1 2.1 0 0 1 3 3l-3.5 3.5L8 19l-4 1 1-4z",
  picture:
    "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M4 16l5-5 9 9M15 9h.1",
  pin: "M12 21c4-4 7-7 7-11a7 7 0 0 0-14 0c0 4 3 7 7 11m0-13a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  play: "M8 5v14l11-7z",
  plus: "M5 12h14m-7-7v14",
  previous: "m15 5-7 7 7 7",
  rectangle: "M4 6h16v12H4z",
  redo: "m15 5 5 5-5 5m5-5H9a4.5 4.5 0 0 0 0 9h2",
  scissors:
    "M6 4a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5m0 11a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5m2-7 12 10M8 16 20 6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13m5 11.5L20 20",
  select: "m5 4 5.5 16 2.5-7 7-2.5z",
  sequence: "M2 8h6v8H2zm14 0h6v8h-6zm-5 2 2 2-2 2",
  shuffle: "M3 7h4l9 10h5M3 17h4l9-10h5m-3-3 3 3-3 3m0 4 3 3-3 3",
  sound: "M4 10v4m4-7v10m4-13v16m4-12v8m4-5v2",
  spiral: "M12 12a1.5 1.5 0 0 1 3 0 3.5 3.5 0 0 1-7 0 5.5 5.5 0 0 1 11 0 7.5 7.5 0 0 1-15 0",
  stack: "M4 11h16v9H4zm2-3.5h12M8 4h8",
  star: "m12 3 2.8 6 6.2.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.8 9.2 9z",
  tag: "M3 4h8l10 10-7 7L3 11zm4.5 4h.1",
  thumbDown: "M17 13h4V4h-4m0 9-4 8c-3 0-3-3-2-6H5a2 2 0 0 1-2-2l2-8c0-1 1-1 2-1h10z",
  thumbUp: "M7 11H3v9h4m0-9 4-8c3 0 3 3 2 6h6a2 2 0 0 1 2 2l-2 8c0 1-1 1-2 1H7z",
  tune: "M4 8h8m4 0h4M4 16h4m4 0h8M14 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4m-4 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  turnLeft: "M4 4v5h5M4.5 9A8 8 0 1 1 5 16",
  turnRight: "M20 4v5h-5m4.5 0a8 8 0 1 0-.5 7",
  undo: "m9 5-5 5 5 5m-5-5h11a4.5 4.5 0 0 1 0 9h-2",
  unknown:
    "M3 7V3h4m10 0h4v4m0 10v4h-4M7 21H3v-4m6.5-7.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2m0 3v.1",
  unwanted: "M3 7V3h4m10 0h4v4m0 10v4h-4M7 21H3v-4m6-8 6 6m0-6-6 6",
  warning: "M12 4 2.5 20h19zm0 6v4m0 3v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
