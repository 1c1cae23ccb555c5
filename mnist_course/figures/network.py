"""A Keras model as the figures need it: its layers' values, and steps for web/network.js."""

from typing import Any

import numpy as np

MAX_PARAMETERS = 5_000_000
ACTIVATIONS = ("linear", "relu", "sigmoid", "tanh")
# These leave the numbers as they are, outside training.
IDLE = ("Flatten", "Reshape", "RandomRotation", "RandomTranslation", "RandomZoom")
# The browser runs these settings only at their defaults.
DEFAULTS = {
    "axis": -1,
    "data_format": "channels_last",
    "dilation_rate": (1, 1),
    "groups": 1,
    "negative_slope": 0,
    "threshold": 0,
}

Step = dict[str, Any]


def layers_of(model: Any) -> list[Any]:
    """The model's layers, once it is known to be one that figures can show."""
    if type(model).__name__ != "Sequential" or not model.built:
        raise ValueError("Figures need a keras.Sequential that starts with keras.Input((28, 28)).")
    if model.count_params() > MAX_PARAMETERS:
        raise ValueError(
            f"Figures show up to {MAX_PARAMETERS:,} parameters, and this model has "
            f"{model.count_params():,}. Make its layers narrower."
        )
    if not all(np.isfinite(weights).all() for weights in model.get_weights()):
        raise ValueError("This model's weights hold NaN. Train a new one with a smaller rate.")
    return model.layers


def layer_values(model: Any, images: np.ndarray) -> list[np.ndarray]:
    """What enters each layer when the model is tested on `images`, and then the logits."""
    layers = layers_of(model)
    values = [images.reshape(len(images), *model.input_shape[1:]).astype(np.float32)]
    for layer in layers:
        values.append(np.asarray(layer(values[-1], training=False), np.float32))
    return values


def dense_layers(model: Any, images: np.ndarray) -> list[tuple[Any, np.ndarray]]:
    """Each Dense layer, with what enters it (N × inputs). The first must read the pixels."""
    layers = layers_of(model)
    first = next((layer for layer in layers if layer.weights), None)
    if first is None or type(first).__name__ != "Dense" or first.kernel.shape[0] != 784:
        raise ValueError(
            "This figure needs a model whose first weights are a Dense layer on the 784 pixels. "
            "For a convolutional network, use figures.feature_maps."
        )
    pairs = zip(layers, layer_values(model, images)[:-1], strict=True)
    return [(layer, entering) for layer, entering in pairs if type(layer).__name__ == "Dense"]


def kernel_and_bias(weights: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A layer's weights as a pair, with zeros for a layer that has no bias."""
    return weights[0], weights[1] if len(weights) > 1 else np.zeros(weights[0].shape[-1])


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def steps(model: Any) -> list[Step]:
    """The model as steps for the browser. Each has a `kind` and the `shape` of its output."""
    layers, found = layers_of(model), []
    shape = model.input_shape
    for layer in layers:
        before, shape = shape, layer.compute_output_shape(shape)
        # In the browser everything is rows × columns × channels: a vector is 1 × 1 × n.
        shapes = {"input": (1, 1, *before[1:])[-3:], "shape": (1, 1, *shape[1:])[-3:]}
        found += [step | shapes for step in _translate(layer, before, shape)]
    if len(shape) != 2 or not any("kernel" in step for step in found):
        raise ValueError("The model must end with one logit for each class: Flatten, then Dense.")
    return found


def _translate(layer: Any, before: tuple[int, ...], after: tuple[int, ...]) -> list[Step]:
    kind, config = type(layer).__name__, layer.get_config()

    def refusal(what: str) -> ValueError:
        return ValueError(
            f"The browser cannot run layer {layer.name!r}: it does not know {what}. It runs Dense, "
            "Conv2D, MaxPooling2D, ZeroPadding2D, BatchNormalization, Dropout, Rescaling, Flatten "
            "and Reshape, with ReLU, sigmoid or tanh, ending in logits."
        )

    for setting, default in DEFAULTS.items():
        if config.get(setting, default) != default:
            raise refusal(f"{kind} with {setting}={config[setting]!r}")
    name = config.get("activation", "linear")
    if name not in ACTIVATIONS:
        raise refusal(f"the activation {layer.activation.__name__}")
    activation = [] if name == "linear" else [{"kind": name}]

    match kind:
        case "Dense" | "Conv2D":
            kernel, bias = kernel_and_bias(layer.get_weights())
            step = {"kind": kind.lower(), "kernel": kernel, "bias": bias}
            window = _window(config, "kernel_size", before, after)
            return [step | window, *activation]
        case "MaxPooling2D":
            return [{"kind": "pool", **_window(config, "pool_size", before, after)}]
        case "ZeroPadding2D":
            padding = [sides[0] for sides in config["padding"]]
            return [{"kind": "pad", "size": (1, 1), "strides": (1, 1), "padding": padding}]
        case "Rescaling":
            return [_affine(layer.scale, layer.offset, after[-1])]
        case "BatchNormalization":
            gamma = layer.gamma.numpy() if layer.scale else 1
            beta = layer.beta.numpy() if layer.center else 0
            scale = gamma / np.sqrt(layer.moving_variance.numpy() + layer.epsilon)
            return [_affine(scale, beta - scale * layer.moving_mean.numpy(), after[-1])]
        case "ReLU":
            return [{"kind": "relu", "ceiling": layer.max_value}]
        case "Activation":
            return activation
        case "Dropout":
            return [{"kind": "dropout", "rate": layer.rate}]
    if kind in IDLE:
        return []
    raise refusal(kind)


def _affine(scale: Any, shift: Any, channels: int) -> Step:
    # Lists travel unrounded, which matters when one channel's scale dwarfs another's.
    scale, shift = (np.broadcast_to(values, channels).tolist() for values in (scale, shift))
    return {"kind": "affine", "scale": scale, "shift": shift}


def _window(config: Step, key: str, before: tuple[int, ...], after: tuple[int, ...]) -> Step:
    """A sliding window's size, strides and padding above and to the left. Dense is 1 × 1."""
    size, strides, padding = config.get(key, (1, 1)), config.get("strides", (1, 1)), [0, 0]
    if config.get("padding") == "same":
        reach = [(after[i + 1] - 1) * strides[i] + size[i] for i in (0, 1)]
        padding = [max(reach[i] - before[i + 1], 0) // 2 for i in (0, 1)]
    return {"size": size, "strides": strides, "padding": padding}
