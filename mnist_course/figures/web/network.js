// Runs the steps that network.py made of a Keras model. Values are rows × columns × channels.

/** Call `visit(input pixel, place in the window)` for the part of a window inside the input. */
export function eachInWindow(step, y, x, visit) {
  const [rows, columns] = step.input;
  const top = y * step.strides[0] - step.padding[0];
  const left = x * step.strides[1] - step.padding[1];
  for (let i = Math.max(0, -top); i < Math.min(step.size[0], rows - top); i++) {
    for (let j = Math.max(0, -left); j < Math.min(step.size[1], columns - left); j++) {
      visit((top + i) * columns + left + j, i * step.size[1] + j);
    }
  }
}

/** Make an output by calling `fill(output, offset, y, x)` for each of its pixels. */
function slide(step, fill) {
  const [rows, columns, channels] = step.shape;
  const output = new Float32Array(rows * columns * channels);
  for (let p = 0; p < rows * columns; p++) {
    fill(output, p * channels, Math.floor(p / columns), p % columns);
  }
  return output;
}

/** Add up `count` rows of the kernel, each times its value. This is where the time goes. */
function addRows(kernel, bias, values, starts, count, output, offset) {
  let f = 0;
  for (; f + 4 <= bias.length; f += 4) {
    let a = bias[f],
      b = bias[f + 1],
      c = bias[f + 2],
      d = bias[f + 3];
    for (let n = 0; n < count; n++) {
      const value = values[n],
        k = starts[n] + f;
      a += value * kernel[k];
      b += value * kernel[k + 1];
      c += value * kernel[k + 2];
      d += value * kernel[k + 3];
    }
    output[offset + f] = a;
    output[offset + f + 1] = b;
    output[offset + f + 2] = c;
    output[offset + f + 3] = d;
  }
  for (; f < bias.length; f++) {
    let sum = bias[f];
    for (let n = 0; n < count; n++) sum += values[n] * kernel[starts[n] + f];
    output[offset + f] = sum;
  }
}

/** A convolution, or a dense layer as a 1 × 1 one. Most inputs are zero, and are skipped. */
function convolve(step, input) {
  const depth = step.input[2],
    filters = step.shape[2];
  const values = new Float64Array(step.kernel.length / filters);
  const starts = new Int32Array(values.length);
  return slide(step, (output, offset, y, x) => {
    let count = 0;
    eachInWindow(step, y, x, (pixel, place) => {
      for (let c = 0; c < depth; c++) {
        if (input[pixel * depth + c] === 0) continue;
        values[count] = input[pixel * depth + c];
        starts[count++] = (place * depth + c) * filters;
      }
    });
    addRows(step.kernel, step.bias, values, starts, count, output, offset);
  });
}

/** Each window's largest value. Padding is the same with 1 × 1 windows, some of them empty. */
function largest(step, input) {
  const depth = step.shape[2];
  return slide(step, (output, offset, y, x) => {
    let first = true;
    eachInWindow(step, y, x, (pixel) => {
      for (let c = 0; c < depth; c++) {
        const value = input[pixel * depth + c];
        if (first || value > output[offset + c]) output[offset + c] = value;
      }
      first = false;
    });
  });
}

function relu({ ceiling }, input) {
  const output = new Float32Array(input.length),
    top = ceiling ?? Infinity;
  for (let i = 0; i < input.length; i++) output[i] = input[i] > 0 ? Math.min(input[i], top) : 0;
  return output;
}

const KINDS = {
  dense: convolve,
  conv2d: convolve,
  pool: largest,
  pad: largest,
  relu,
  sigmoid: (_, input) => input.map((v) => 1 / (1 + Math.exp(-v))),
  tanh: (_, input) => input.map(Math.tanh),
  affine: ({ scale, shift }, input) =>
    input.map((v, i) => v * scale[i % scale.length] + shift[i % scale.length]),
  dropout: (_, input) => input,
};

/** What enters each step, and then the logits. `drop(values, index)` stands in for dropout. */
export function forward(network, image, drop) {
  const values = [new Float32Array(image)];
  network.forEach((step, i) => {
    const dropping = drop && step.kind === "dropout";
    values.push(dropping ? drop(values[i], i) : KINDS[step.kind](step, values[i]));
  });
  return values;
}

/** The layers with weights. `values[start]` enters one, and `values[end]` is its activation. */
export function layers(network) {
  return network.flatMap((step, start) => {
    if (!step.kernel) return [];
    let end = start + 1;
    while (["affine", "relu", "sigmoid", "tanh"].includes(network[end]?.kind)) end++;
    return [{ step, start, end }];
  });
}

export function softmax(logits) {
  const top = Math.max(...logits);
  const powers = Array.from(logits, (logit) => Math.exp(logit - top));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}
