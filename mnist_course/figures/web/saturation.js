// A fresh network's first batch, at each starting scale. signals.py did the arithmetic.
import { chart } from "./charts.js";
import {
  choice,
  clamp,
  fixed,
  h,
  panel,
  peak,
  percent,
  range,
  rough,
  slider,
  status,
} from "./kit.js";

const CURVES = {
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
  relu: (z, reach) => Math.max(z, 0) / reach,
};
const [SMALLEST, LARGEST] = [-8, 2]; // the powers of ten at the ends of a gradient's bar

export default function (root, { starts, scales, glorot, widths, reach, flat }) {
  const state = { scale: scales.indexOf(1), glorot: false, activation: "sigmoid" };
  const set = (change) => update(Object.assign(state, change));
  const limits = { min: 0, max: scales.length - 1, value: state.scale };
  const scale = slider("Initial scale", limits, (i) => set({ scale: i, glorot: false }));
  const useGlorot = h("input", {
    type: "checkbox",
    onchange: () => set({ glorot: useGlorot.checked }),
  });

  const hidden = widths.slice(0, -1).map((width, i) => {
    const sums = chart(`Layer ${i + 1}: a histogram of sums, under the activation's curve`);
    const outputs = chart(`Layer ${i + 1}: a histogram of activations`),
      share = h("span", { class: "share" });
    sums.ticks([
      [0, `≤ −${reach}`],
      [0.5, "0"],
      [1, `≥ ${reach}`],
    ]);
    const view = h(
      "div",
      { class: "layer" },
      h("div", { class: "name" }, h("b", {}, `Layer ${i + 1}: ${width} units`), share),
      panel("Sums and the curve", sums),
      panel("Activations", outputs),
    );
    return { view, sums, outputs, share };
  });
  const gradients = widths.map((_, i) => {
    const [fill, tick, value] = [h("i"), h("u"), h("span")];
    const name = h("span", {}, i < hidden.length ? `Layer ${i + 1}` : "Output");
    return {
      view: h("div", { class: "best" }, name, h("div", { class: "track" }, fill, tick), value),
      fill,
      tick,
      value,
    };
  });
  const along = (size) => clamp((Math.log10(size) - SMALLEST) / (LARGEST - SMALLEST), 0, 1);
  const powers = [
    ["10⁻⁸", 1e-8],
    ["10⁻⁶", 1e-6],
    ["10⁻⁴", 1e-4],
    ["0.01", 0.01],
    ["1", 1],
    ["100", 100],
  ];
  const axis = h(
    "div",
    { class: "axis" },
    powers.map(([text, size]) => h("span", { style: `left:${percent(along(size))}` }, text)),
  );
  const summary = status();

  root.append(
    h(
      "div",
      { class: "row" },
      choice("Activation", ["Sigmoid", "ReLU"], (i) => set({ activation: Object.keys(CURVES)[i] })),
      h("label", { class: "check" }, useGlorot, "Glorot"),
      scale,
    ),
    h(
      "div",
      { class: "layers" },
      hidden.map((layer) => layer.view),
    ),
    panel(
      ["Typical gradient of a weight", h("span", { class: "legend" }, "typical weight")],
      h(
        "div",
        { class: "bars gradients" },
        gradients.map((row) => row.view),
        h("div", {}, h("span"), axis),
      ),
    ),
    summary,
  );

  function update(state) {
    const start = starts[state.activation].at(state.glorot ? -1 : state.scale);
    useGlorot.checked = state.glorot;
    // Glorot's scale differs from layer to layer. The slider rests near the first one's.
    const near = scales.findLastIndex((value) => value <= glorot[0] * 1.2);
    scale.show(state.glorot ? near : state.scale, state.glorot ? "Glorot" : scales[state.scale]);
    const curve = range(97).map((i) => [
      i / 96,
      0.04 + 0.9 * CURVES[state.activation]((i / 48 - 1) * reach, reach),
    ]);
    const heights = (counts) => counts.map((n) => (0.94 * n) / peak(counts));
    start.hidden.forEach((found, i) => {
      const { sums, outputs, share } = hidden[i];
      sums.columns("counts", heights(found.sums));
      sums.lines("curve", [curve]);
      outputs.columns("counts", heights(found.outputs));
      outputs.ticks([
        [0, "0"],
        [1, rough(found.top)],
      ]);
      share.textContent = `${percent(found.flat)} flat`;
    });
    gradients.forEach(({ fill, tick, value }, i) => {
      fill.style.width = percent(along(start.gradients[i]), 1);
      tick.style.left = percent(along(start.weights[i]), 1);
      value.textContent = rough(start.gradients[i]);
    });
    summary.replaceChildren(
      "The loss starts at ",
      h("b", {}, start.loss < 100 ? fixed(start.loss) : rough(start.loss)),
      `; an even guess costs ${fixed(Math.log(widths.at(-1)))}. In layer 1, gradient ÷ weight is `,
      h("b", {}, rough(start.gradients[0] / start.weights[0])),
      ` and ${percent(start.hidden[0].flat)} of sums are flat: their slope is under ${flat}.`,
    );
  }
  update(state);
}
