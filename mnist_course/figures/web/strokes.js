// From pen strokes to an image like MNIST's. A stroke is a list of [x, y] points.

const BOX = 20; // MNIST's digits fill a box of this size,
const PEN = 2.6; // with lines about this wide,
const CENTRE = 14; // and their centre of mass is on this row and column.

const paper = new OffscreenCanvas(28, 28).getContext("2d", { willReadFrequently: true });

export function trace(context, strokes, width) {
  Object.assign(context, { lineWidth: width, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const points of strokes) {
    // Starting a hair to one side makes a single tap leave a dot.
    context.moveTo(points[0][0] + width / 100, points[0][1]);
    for (const [x, y] of points) context.lineTo(x, y);
  }
  context.stroke();
}

/** 784 bytes. Strokes are scaled before they are inked, so a small digit is no bolder. */
export function prepare(strokes) {
  const points = strokes.flat();
  const [across, down] = [0, 1].map((axis) => {
    const ends = [Math.min, Math.max].map((end) =>
      points.reduce((a, p) => end(a, p[axis]), points[0][axis]),
    );
    return { middle: (ends[0] + ends[1]) / 2, length: ends[1] - ends[0] };
  });
  const scale = (BOX - PEN) / (Math.max(across.length, down.length) || 1);
  const fit = ([x, y]) => [14 + (x - across.middle) * scale, 14 + (y - down.middle) * scale];
  const fitted = strokes.map((stroke) => stroke.map(fit));
  const ink = (right, lower) => {
    paper.reset();
    paper.translate(right, lower);
    trace(paper, fitted, PEN);
    return paper.getImageData(0, 0, 28, 28).data.filter((_, i) => i % 4 === 3);
  };
  let [mass, x, y] = [0, 0, 0];
  ink(0, 0).forEach((value, p) => {
    mass += value;
    x += value * (p % 28);
    y += value * Math.floor(p / 28);
  });
  return ink(Math.round(CENTRE - x / mass), Math.round(CENTRE - y / mass));
}
