"""Applying the gradients, with TensorFlow's one-pass kernel where the optimiser is plain Adam.

Keras writes Adam as a dozen operations on each weight array. XLA fuses those, but in a plain graph
they can take longer than the rest of the step.
"""

import keras
import tensorflow as tf

EXTRAS = (
    "amsgrad",
    "clipnorm",
    "clipvalue",
    "global_clipnorm",
    "gradient_accumulation_steps",
    "loss_scale_factor",
    "use_ema",
    "weight_decay",
)


def is_plain_adam(optimizer: keras.Optimizer) -> bool:
    """Whether the one-pass kernel does all that this optimiser asks for."""
    return type(optimizer) is keras.optimizers.Adam and not any(
        getattr(optimizer, extra) for extra in EXTRAS
    )


def apply(optimizer: keras.Optimizer, gradients: list, variables: list[keras.Variable]) -> None:
    """Does what `optimizer.apply` does, to the weights and to the optimiser's own state."""
    if not (
        is_plain_adam(optimizer)
        and list(map(id, variables)) == list(map(id, optimizer._trainable_variables))
        and all(isinstance(gradient, tf.Tensor) for gradient in gradients)
        and all(v.dtype == "float32" and not v.constraint for v in variables)
    ):
        optimizer.apply(gradients, variables)
        return
    rate = tf.cast(optimizer.learning_rate, tf.float32)
    step = tf.cast(optimizer.iterations + 1, tf.float32)
    powers = {"beta1_power": optimizer.beta_1**step, "beta2_power": optimizer.beta_2**step}
    state = zip(variables, optimizer._momentums, optimizer._velocities, gradients, strict=True)
    for variable, momentum, velocity, gradient in state:
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=momentum.handle,
            v=velocity.handle,
            grad=gradient,
            lr=rate,
            beta1=optimizer.beta_1,
            beta2=optimizer.beta_2,
            epsilon=optimizer.epsilon,
            **powers,
        )
    optimizer.iterations.assign_add(1)
