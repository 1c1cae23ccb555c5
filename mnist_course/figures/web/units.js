// Hidden units: what each looks for, what excites it, and what it tells the next layer.
import { chart } from "./charts.js";
import { argmax, fixed, h, item, panel, peak, range, rough, status } from "./kit.js";
import { colourKey, columnsFor, markTile, picture, pointable } from "./pictures.js";

function browser(network) {
  const { name, weights, limit, outgoing, votes, span } = network;
  const [units, targets] = outgoing.shape,
    across = columnsFor(units, 1.6);
  const all = picture("signed spaced", `${name}: every unit's incoming weights`);
  all.draw((p, unit) => weights[unit * 784 + p], limit, { tiles: units, across });
  pointable(all, (x, y) => update(Math.min(y * across + x, units - 1)));

  const [key, summary] = [colourKey(), status()];
  const incoming = picture("signed", "This unit's incoming weights");
  const favourites = network.favourites[0].map(() => picture("ink", ""));
  const out = chart("This unit's outgoing weights"),
    outLimit = peak(outgoing) || 1;
  const spread = chart("A histogram of this unit's output");
  key.show(limit);
  out.lines("rule", [
    [
      [0, 0.5],
      [1, 0.5],
    ],
  ]);
  const labelled = range(targets).filter(
    (i) => i % Math.ceil(targets / (targets > 10 ? 6 : 10)) === 0,
  );
  out.ticks(labelled.map((i) => [(i + 0.5) / targets, String(i)]));
  spread.ticks([
    [0, rough(span[0])],
    [0.5, "output"],
    [1, rough(span[1])],
  ]);

  function update(unit) {
    const own = item(weights, unit),
      sent = item(outgoing, unit),
      counts = item(network.counts, unit);
    const rows = network.favourites[unit],
      target = votes ? "class" : "next unit";
    markTile(all, unit, across, units);
    incoming.draw((p) => own[p], limit);
    rows.forEach((row, i) => {
      const pixels = item(network.images, row);
      favourites[i].draw((p) => pixels[p], 255).ariaLabel = `Labelled ${network.labels[row]}`;
    });
    out.columns(
      "above",
      sent.map((w) => Math.max(w, 0) / outLimit / 2),
      0.5,
    );
    out.columns(
      "below",
      sent.map((w) => Math.min(w, 0) / outLimit / 2),
      0.5,
    );
    spread.columns(
      "counts",
      counts.map((n) => (0.95 * n) / peak(counts)),
    );
    summary.replaceChildren(
      h("b", {}, `Unit ${unit}`),
      ` (bias ${fixed(network.bias[unit])}) pushes ${target} `,
      `${argmax(sent)} up most, and ${target} ${argmax(sent.map((w) => -w))} down most.`,
    );
  }
  update(0);

  const count = units < network.width ? `The first ${units} of ${network.width}` : units;
  return h(
    "section",
    { "aria-label": name },
    h("b", { class: "name" }, name),
    panel([`${count} units`, key], all),
    summary,
    h(
      "div",
      { class: "pair" },
      panel("Weights in", incoming),
      panel("Digits that excite it most", h("div", { class: "favourites" }, favourites)),
    ),
    h(
      "div",
      { class: "pair even" },
      panel(`Weights out, ±${rough(outLimit)}`, out),
      panel("Over all digits", spread),
    ),
  );
}

export default function (root, networks) {
  root.append(h("div", { class: "networks" }, networks.map(browser)));
}
