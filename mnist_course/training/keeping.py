"""Keeping a traced graph for the next model of the same shape."""

from collections.abc import Callable, Hashable, Sequence

import tensorflow as tf

MOST_KEPT = 32


class Kept[Value]:
    """The values most recently asked for, by key."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Value] = {}

    def get(self, key: Hashable | None, build: Callable[[], Value]) -> Value:
        """The value for this key, built if it is new. With no key, it is built and not kept."""
        if key is None:
            return build()
        self.values[key] = self.values.pop(key) if key in self.values else build()
        if len(self.values) > MOST_KEPT:
            del self.values[next(iter(self.values))]
        return self.values[key]


class Graph:
    """A function that was traced with one list of variables, and can run with another like it."""

    def __init__(
        self,
        function: Callable,
        inputs: Sequence[tf.TensorSpec],
        variables: Sequence,
        xla: bool = False,
    ) -> None:
        graph = tf.function(function, jit_compile=xla, autograph=False)
        self.traced = graph.get_concrete_function(*inputs)
        self.captured = self.traced.captured_inputs
        self.places = {id(variable.handle): place for place, variable in enumerate(variables)}
        self.handles = [variable.handle for variable in variables]  # so that those ids stay theirs
        self.has_others = any(
            tensor.dtype == tf.resource and id(tensor) not in self.places
            for tensor in self.captured
        )

    def __call__(self, variables: Sequence, *inputs: tf.Tensor) -> tf.Tensor:
        swapped = [
            variables[self.places[id(tensor)]].handle if id(tensor) in self.places else tensor
            for tensor in self.captured
        ]
        self.traced.set_external_captures(swapped)
        return self.traced(*inputs)


class Graphs(Kept[Graph]):
    """Keeps only graphs whose every variable can be swapped, or one model would get another's."""

    def get(self, key: Hashable | None, build: Callable[[], Graph]) -> Graph:
        graph = super().get(key, build)
        if graph.has_others:  # such as weights that were made only as it was traced
            self.values.pop(key, None)
        return graph
