"""What can be wrong with a training run, said plainly."""

import keras
import numpy as np

from ..data import Split


def check_setup(model: keras.Model, split: Split, optimizer: keras.Optimizer) -> None:
    """Build the model and the optimiser if need be, and refuse a pair that would mislead."""
    if len(split) == 0 or len(split.images) != len(split.labels):
        raise ValueError(
            f"There are {len(split.images)} training images and {len(split.labels)} labels. "
            "Training needs at least one image, and one label for each."
        )
    if split.labels.ndim != 1 or split.labels.dtype.kind not in "iu":
        raise ValueError(
            "Labels must be whole class numbers. For one-hot rows, use argmax(axis=1)."
        )
    output = model(split.images[:1].astype(np.float32), training=False)
    lowest, highest = split.labels.min(), split.labels.max()
    if len(output.shape) != 2 or lowest < 0 or highest >= output.shape[1]:
        raise ValueError(
            f"The labels run from {lowest} to {highest}, but the model's output for one image has "
            f"the shape {tuple(output.shape[1:])}. It needs one logit for each class: flatten the "
            "image, and end with Dense(data.classes)."
        )
    last = model.layers[-1] if model.layers else model
    if isinstance(last, keras.layers.Softmax) or (
        getattr(last, "activation", None) is keras.activations.softmax
    ):
        raise ValueError(
            "The model ends in softmax, and the loss would apply softmax again. Remove it, so that "
            "the model returns logits."
        )
    if not isinstance(optimizer, keras.Optimizer):
        raise TypeError(f"optimizer must be like keras.optimizers.SGD(0.1), not {optimizer!r}.")
    if not optimizer.built:
        optimizer.build(model.trainable_variables)
    elif float(optimizer.learning_rate) == 0:
        raise ValueError("This optimiser's learning rate has run down to zero. Make a new one.")


def check_finite(model: keras.Model, loss: float, step: int) -> None:
    """Stop a run whose numbers have overflowed. ReLU can hide a NaN weight from the loss."""
    if np.isfinite(loss) and all(np.isfinite(weight).all() for weight in model.get_weights()):
        return
    what = "A weight stopped being finite" if np.isfinite(loss) else f"The loss became {loss}"
    raise FloatingPointError(
        f"{what} by step {step:,}. Likely causes: the learning rate is too large (a summed loss "
        "multiplies it by the batch size), the pixels are not scaled, the initial weights are too "
        "wide, or a layer takes the log of zero. Mend that, then build the model again: its "
        "weights are spoilt."
    )
