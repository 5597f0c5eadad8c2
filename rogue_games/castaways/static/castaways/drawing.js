/** The pictures: a face for each seat, its torch, and the island. */

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const path = (paint, d) => svg("path", { class: paint, d });
const picture = (name, viewBox, ...parts) =>
  svg("svg", { class: name, viewBox, "aria-hidden": "true" }, ...parts);

// One for each seat, so that colour is never all that tells two castaways apart.
const HEADGEAR = [
  { cloth: "M16 24c0-18 32-18 32 0zm31-3 10-4-2 8zm0 1 8 8-7 1z" },
  { straw: "M4 23q28-9 56 0-28 6-56 0m15-2c0-19 26-19 26 0z", cloth: "M19 16h26v5H19z" },
  {
    hair: "M15 32a7 7 0 0 1-1-13 8 8 0 0 1 10-9 9 9 0 0 1 16 0 8 8 0 0 1 10 9 7 7 0 0 1-1 13q-2-13-17-12-15-1-17 12",
    cloth: "M15 21q17-10 34 0l-1 4q-16-9-32 0z",
  },
  { cloth: "M17 22c0-18 30-18 30 0l13 2q-2 3-14 1H17z" },
  {
    hair: "M16 30c-3-25 35-25 32 0q-5-9-16-12-11 3-16 12",
    ink: "M21 31a5 5 0 1 0 10 0 5 5 0 1 0-10 0m12 0a5 5 0 1 0 10 0 5 5 0 1 0-10 0",
  },
  { hair: "M16 27 13 12l8 3 2-10 7 6 6-8 3 9 10-3-1 18-5-7H21z", cloth: "M16 20h32v4H16z" },
  { cloth: "m12 25 6-6 3-11h22l3 11 6 6z", ink: "M19 19h26" },
  {
    hair: "M16 30c-4-26 36-26 32 0q-3-6-7-11-10 6-21 3z",
    dark: "M19 28h26l-2 7h-8l-3-5-3 5h-8z",
  },
  { leaf: "M16 25 6 15l12 1-2-12 11 8 5-12 5 12 11-8-2 12 12-1-10 10q-16-8-32 0" },
  { cloth: "M16 24c-1-20 33-20 32 0zM28 6a4 4 0 1 1 8 0 4 4 0 1 1-8 0", ink: "M17 20h30" },
  { hair: "M13 42C6 0 58 0 51 42h-5q2-16-14-23-16 7-14 23z" },
  { straw: "M14 12q18-13 36 0l-4 8H18z", dark: "M18 19h28l2 5q-16 3-32 0z" },
];
const MOUTHS = ["M27 38q5 5 10 0", "M28 40h8", "M28 40q6 2 9-3", "M26 38q6 7 12 0z"];

export function face(seat) {
  return picture(
    `cw-face cw-seat-${seat}`,
    "0 0 64 64",
    path("cloth", "M9 64q1-16 23-16t23 16z"),
    path("skin", "M27 42h10v8l-5 5-5-5zM17 28c0-21 30-21 30 0 0 26-30 26-30 0"),
    path("eyes", "M26 30v2m12-2v2"),
    path("ink", MOUTHS[seat % MOUTHS.length]),
    ...Object.entries(HEADGEAR[seat]).map(([paint, d]) => path(paint, d)),
  );
}

export const torch = () =>
  picture(
    "cw-torch",
    "0 0 12 64",
    path("wood", "M2 17h8l-3 8v39H5V25z"),
    path("flame", "M6 0c8 10 6 17 0 17S-1 9 3 6q1 4 3-6"),
  );

export const fire = () =>
  picture(
    "cw-fire",
    "0 0 100 100",
    path("wood", "m14 88 68-14 4 11-68 13zm4-14 68 14-4 10-68-13z"),
    path("flame outer", "M52 2c4 22 26 30 26 54 0 36-56 36-56 0 0-12 7-16 9-27l7 10C36 22 46 16 52 2"),
    path("flame", "M48 28c6 14 20 20 19 36-1 25-35 25-35 0 0-14 12-18 16-36"),
    path("flame core", "M51 52c3 9 9 12 8 20-1 12-18 12-18 0 0-8 7-10 10-20"),
  );

const PALM =
  "M30 300q26-110 14-196l7-1q20 90 3 197zM47 104Q14 84-16 116q14-52 63-20Q26 60-6 62q44-22 56 30 6-48 52-44-34 12-46 46 48-22 70 22-34-26-70-14 36 14 34 56-14-40-43-54-26 10-38 46-6-38 38-46";

export function island() {
  const stars = Array.from({ length: 60 }, (_, n) => `M${(n * n * 37) % 601} ${(n * 53) % 149}h0`);
  const mirrored = svg("g", { transform: "matrix(-.8 0 0 .8 570 70)" }, path("palm", PALM));
  const view = picture(
    "cw-island",
    "0 0 600 500",
    path("stars", stars.join("")),
    path("moon", "M480 104a22 22 0 1 0 22 33 21 21 0 0 1-22-33"),
    path("sea", "M0 180h600v120H0z"),
    path("palm", "M130 181q30-22 52-14 20-18 60 14z"),
    path("glitter", "M464 188h30m-44 9h22m10 0h34m-52 10h44m-60 11h26m14 0h36"),
    path("sand", "M0 250q300-44 600 0v250H0z"),
    svg("g", { transform: "translate(34 10)" }, path("palm", PALM)),
    mirrored,
  );
  view.setAttribute("preserveAspectRatio", "xMidYMid slice");
  return view;
}
