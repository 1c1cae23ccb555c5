// A pad to draw on, and the network reading it stroke by stroke.
import { probabilityBars } from "./charts.js";
import { argmax, clamp, h, item, odds, panel, percent, status } from "./kit.js";
import { forward, layers, softmax } from "./network.js";
import { ARROWS, drawLayer, picture } from "./pictures.js";
import { prepare, trace } from "./strokes.js";

const SIZE = 560; // of the pad, in canvas pixels
const KEYS = "Keyboard: arrows move the pen, Space lowers or lifts it, Delete clears.";

export default function (root, { network, images }) {
  let strokes = [],
    down = false,
    example = null,
    shown = -1,
    pen = [SIZE / 2, SIZE / 4];

  const canvas = h("canvas", { width: SIZE, height: SIZE }),
    context = canvas.getContext("2d");
  const [ghost, nib, hint] = [
    picture("ink", "An example"),
    h("i", { class: "nib" }),
    h("span", { class: "hint" }),
  ];
  const pad = h(
    "div",
    {
      class: "pad",
      tabindex: 0,
      role: "application",
      "aria-label": "Drawing pad",
      "aria-description": KEYS,
    },
    ghost,
    canvas,
    nib,
    hint,
  );
  const input = picture("ink", "The 28 × 28 input");
  const [answer, bars] = [status(), probabilityBars(network.at(-1).shape[2])];
  const hidden = layers(network)
    .slice(0, -1)
    .map((layer, i) => {
      const [rows, columns, depth] = layer.step.shape,
        flat = rows * columns === 1;
      const title = `Layer ${i + 1}: ${depth} ${flat ? "units" : `maps of ${rows} × ${columns}`}`;
      return { ...layer, title, view: picture(flat ? "lamps" : "signed", title) };
    });
  const button = (name, onclick) => h("button", { onclick }, name);

  root.append(
    h(
      "div",
      { class: "desk" },
      panel(
        "Draw a digit",
        pad,
        h(
          "div",
          { class: "row" },
          button("Clear", clear),
          images.length ? button("Another example", nextExample) : [],
        ),
      ),
      h(
        "div",
        { class: "reading" },
        panel("What it sees", input),
        panel("Its answer", answer),
        h("div", { class: "chances" }, bars),
      ),
    ),
    h("p", { class: "note keys" }, KEYS),
  );
  if (hidden.length)
    root.append(
      h(
        "div",
        { class: "inside" },
        hidden.map(({ title, view }) => panel(title, view)),
      ),
    );

  function clear() {
    [strokes, down, example] = [[], false, null];
    update();
  }
  function nextExample() {
    shown = (shown + 1) % images.shape[0];
    [strokes, down, example] = [[], false, item(images, shown)];
    update();
  }
  function lower() {
    [down, example] = [true, null];
    strokes.push([pen]);
    update();
  }
  function move(point) {
    pen = point.map((value) => clamp(value, 0, SIZE));
    nib.style.cssText = `left:${percent(pen[0] / SIZE, 1)};top:${percent(pen[1] / SIZE, 1)}`;
    if (!down) return;
    strokes.at(-1).push(pen);
    update();
  }
  function place({ clientX, clientY }) {
    const { left, top, width } = pad.getBoundingClientRect();
    return [((clientX - left) / width) * SIZE, ((clientY - top) / width) * SIZE];
  }

  pad.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    pad.setPointerCapture(event.pointerId);
    down = false;
    move(place(event));
    lower();
  };
  pad.onpointermove = (event) => event.isPrimary && event.buttons && down && move(place(event));
  pad.onpointerup = pad.onpointercancel = (event) => event.isPrimary && (down = false);
  pad.onkeydown = (event) => {
    if (ARROWS[event.key])
      move(pen.map((value, axis) => value + (ARROWS[event.key][axis] * SIZE) / 20));
    else if (event.key === " ") down ? (down = false) : lower();
    else if (event.key === "Delete" || event.key === "Backspace") clear();
    else return;
    event.preventDefault();
  };

  function update() {
    const blank = !example && !strokes.length;
    const pixels = example ?? (blank ? new Uint8Array(784) : prepare(strokes));
    context.reset();
    context.strokeStyle = "#10141a";
    trace(context, strokes, SIZE / 16);
    ghost.hidden = !example;
    hint.textContent = example ? "Draw over this example" : blank ? "Draw here" : "";
    for (const view of [ghost, input]) view.draw((p) => pixels[p], 255);

    const values = forward(network, pixels),
      chances = softmax(values.at(-1));
    for (const { view, step, end } of hidden)
      drawLayer(view, values[end], step.shape, [7, 2.2][hidden.length - 1] ?? 1.2);
    bars.show(blank ? null : chances);
    answer.replaceChildren(
      h("b", {}, blank ? "?" : String(argmax(chances))),
      h("span", {}, blank ? "nothing yet" : ` ${odds(Math.max(...chances))} sure`),
    );
  }
  move(pen);
  images.length ? nextExample() : clear();
}
