"""Answers other than the worked solutions: the usual wrong ones, and unusual right ones."""

import pytest
from test_exercises import EXERCISES, judge, variant

# Each usual wrong answer: words from its message, then the change that `variant` makes.
WRONG = {
    "file_size": [
        ("values alone", "header + ", ""),
        ("four bytes short", "4 + 4 *", "4 *"),
        ("always 16", "4 + 4 * len(shape)", "16"),
        ("one byte for each", " * bytes_per_value", ""),
        ("you return 77. It should be 3,936", "math.prod", "sum"),
    ],
    "to_idx": [
        ("just the values", "start + sizes + ", ""),
        ("two zero bytes", "0, 0, 8", "8, 0, 0"),
        ("third byte is 9", "0, 8", "0, 9"),
        ("claims 3 dimensions", "array.ndim", "3"),
        ("byte order", '"big"', '"little"'),
        ("Each takes four", "to_bytes(4", "to_bytes(2"),
        ("192 bytes follow", "array.tobytes", "array.astype('i8').tobytes"),
        ("changes fastest", "tobytes()", "tobytes('F')"),
        ("not list", "return [0, 0, 8]"),
    ],
    "mean_images": [
        ("overflow", ".mean(axis=0)", ".sum(0, np.uint8) / sum(labels == digit)"),
        ("all images", ".mean(axis=0)", ".sum(axis=0) / len(images)"),
        ("fractions", "(axis=0)", "(axis=0).astype(np.uint8)"),
        ("one number", "axis=0", ""),
        ("10 images for 3", "range(classes)", "range(10)"),
    ],
    "shuffle_examples": [
        ("own label", "labels[order]", "labels"),
        ("nothing was shuffled", "return images, labels"),
        ("twice", "permutation(len(labels))", "choice(len(labels), len(labels))"),
        ("whatever `rng`", "rng.perm", "np.random.default_rng(1).perm"),
        ("Return 2 things", ", labels[order]", ""),
    ],
    "guess_labels": [
        ("wraps round", " / 255", "", "(len(known_images), -1)", "(-1, 784)[:1000]"),
        ("row numbers", "known_labels[distances.argmin(axis=1)]", "distances.argmin(axis=1)"),
        (
            "one template",
            "known = known_images.reshape(len(known_images), -1)",
            "known = mean_images(known_images, known_labels, 10).reshape(10, -1)",
            "known_labels[",
            "np.arange(10)[",
        ),
    ],
    "top_k_accuracy": [
        ("smallest", "-k:", ":k"),
        ("plain accuracy", "-k:", "-1:"),
        ("place `k` exactly", "-k:", "[-k]"),
        ("too many", "-k:", "-k - 1 :"),
        ("percentage", "mean()", "mean() * 100"),
        ("a count", "mean()", "sum()"),
    ],
    "deal_batches": [
        ("left over", "0, count,", "0, count - batch_size + 1,"),
        ("from 0 to 39", "permutation(count)", "permutation(count) + 1"),
        ("neighbouring", "rng.permutation", "np.arange"),
        ("same order", "rng.perm", "np.random.default_rng(1).perm"),
        ("batches hold", "return np.array_split(rng.permutation(count), batch_size)"),
        ("twice in one", "while True: yield rng.permutation(count)[:batch_size]"),
        ("should be an array", "return rng.permutation(count)"),
    ],
    "nudged_gradient": [
        ("undone", "nudge[index] = 1e-5", "weights[index] += 1e-5"),
        ("is zero", "nudge[index] = 1e-5", "pass"),
        ("tiny", " / 2e-5", ""),
        ("sign", "2e-5", "-2e-5"),
        ("twice too steep", "2e-5", "1e-5"),
        ("all the weights at once", "nudge[index]", "nudge[:]"),
        ("smaller nudge", "e-5", ".0"),
        ("for each weight", "return (f(weights + 1e-5) - f(weights)) / 1e-5"),
    ],
    "batch_loss": [
        ("the sum", "reduce_mean", "reduce_sum"),
        ("biases", " + biases", ""),
        ("single number", "tf.reduce_mean", ""),
        (
            "overflows",
            "p = np.exp(x @ weights + biases); p /= p.sum(1, keepdims=True)\n"
            "    return -np.log(p[range(len(p)), labels]).mean()",
        ),
    ],
    "learn_from_few": [
        (
            "just noise",
            "tf.zeros((784, 10))",
            "np.random.default_rng(0).standard_normal((784, 10), 'f')",
        ),
        ("not finished", "assign_sub", "assign_add"),
        ("shape (10, 784)", "weights.numpy()", "weights.numpy().T"),
    ],
    "dense_parameters": [
        ("not the biases", " + units", ""),
        ("inputs have no", "return sum", "return sizes[0] + sum"),
        ("not each that it reads", "+ units", "+ inputs"),
        ("of its own", "+ units", "+ 1"),
    ],
    "pixel_gradient": [
        ("sign", "return at", "return -at"),
        ("divide", "w1.T", "w1.T / len(x)"),
        ("skips the sigmoid", " * hidden * (1 - hidden)", ""),
        ("at its output", "hidden * (1 - hidden)", "np.exp(-hidden) / (1 + np.exp(-hidden)) ** 2"),
        ("no part", " - np.eye(len(b2))[labels]", ""),
        ("not probabilities", "= probabilities -", "= logits -"),
        ("one more step", " @ w1.T", ""),
    ],
    "sigmoid_network": [
        ("Scaled twice", "1 / 255", "1 / 255 / 255"),
        ("Keep the hidden layer", '"sigmoid"', '"relu"'),
        ("ends in a softmax", "Dense(10)", "Dense(10, activation='softmax')"),
        ("shape (3, 9)", "Dense(10)", "Dense(9)"),
    ],
    "fool": [
        ("helping", "x + ", "x - "),
        ("The limit is 0.15", "0.15", "0.2"),
        ("below 0 or above 1", "0, 1)", "-1, 2)"),
        ("very little", "np.sign", "np.tanh"),
        ("cancel out", "* direction", "* np.random.default_rng(0).choice([-1, 1], x.shape)"),
    ],
    "blind_loss": [
        ("bits", "np.log", "np.log2"),
        ("sign", "-(", "("),
        ("even guess", "return np.log(len(set(labels)))"),
        ("never occurs", "np.unique(labels, return_counts=True)", "0, np.bincount(labels)"),
    ],
    "steady_weights": [
        ("explodes", "np.sqrt(2 / inputs)", "1"),
        ("a variance", "np.sqrt", ""),
        ("ReLU throws away", "2 / inputs", "1 / inputs"),
        ("Which of the two", "2 / inputs", "2 / outputs"),
        ("start alike", "return np.full((inputs, outputs), 1 / inputs)"),
        ("Centre", "rng.normal", "rng.uniform"),
        ("It should have the shape", "(inputs, outputs))", "(outputs, inputs))"),
    ],
    "relu_network": [
        ("start alike", '"relu"', '"relu", kernel_initializer="ones"'),
        ("Keep the hidden layer", 'layers.Dense(64, activation="relu"),', ""),
    ],
    "twenty_layers": [
        ("That is guessing", '"tanh"', '"sigmoid"', "48", "8"),
        ("You have 19", "range(20)", "range(19)"),
        ("You have 0", '"tanh"', "None"),
        ("The limit is 100,000", "48", "64"),
        ("should be an optimiser", "keras.optimizers.SGD(rate)", "rate"),
    ],
    "momentum_step": [
        ("uphill", "- rate", "+ rate"),
        ("forgets", "momentum * velocity ", ""),
        ("no friction", "momentum * ", ""),
        ("against", "weights + ", "weights - "),
        ("weights first", "weights + velocity, velocity", "velocity, weights + velocity"),
        ("move by the old", "return weights + velocity, momentum * velocity - rate * gradient"),
        ("never build up", "return weights, velocity"),
    ],
    "epoch_to_keep": [
        ("where you stopped", "return best", "return epoch"),
        ("after you should have stopped", "return np.argmin(losses)"),
        ("too long", ">=", ">"),
        ("too soon", ">= patience", ">= patience - 1"),
        ("loss itself", "return best", "return losses[best]"),
        ("Equalling", "loss <", "loss <="),
        (
            "restore",
            "best = 0",
            "best, waited = 0, -1",
            "if epoch - best",
            "if (waited := waited + (best != epoch) + (epoch == 0))",
        ),
        (
            "not the last one",
            "if epoch - best >= patience",
            "if loss >= losses[epoch - 1] and epoch - best >= patience",
        ),
    ],
    "dropout_layer": [
        ("follow `keep_prob`", "1 - keep_prob", "0.25"),
        (
            "average",
            "layers.Dropout(rate=1 - keep_prob)",
            "keras.Sequential([layers.Dropout(1 - keep_prob), layers.Rescaling(keep_prob)])",
        ),
        ("In testing", "return lambda x, training: tf.nn.dropout(x, 1 - keep_prob)"),
    ],
    "measure_accuracy": [
        ("steady", "model(images, training=False)", "model(images * (np.arange(28) % 2))"),
        ("altered", "logits =", "model.layers[1].rate = 0; logits ="),
        ("a share", "np.mean", "np.sum"),
    ],
    "sceptical_network": [
        ("memorising", "0.7", "0.0", "0.5", "0.0", "0.002", "0.01"),
        ("held back", "0.002", "0.00001"),
        ("NaN or infinite", "Adam(rate)", "SGD(1e30)"),
    ],
    "slash_filter": [
        ("other way", "]])", "]])[::-1]"),
        ("not positive", "return np.zeros((3, 3))"),
        ("fires for `|`", "-1", "0"),
        ("solid ink", "return np.array([[0, 0, 2], [0, 0, 0], [2, 0, 0]])"),
    ],
    "receptive_field": [
        ("add whole windows", "return sum(window for window, _ in stack)"),
        ("multiply", "return np.prod([window for window, _ in stack])"),
        ("one short", "= 1, 1", "= 0, 1"),
        ("ignore the steps", " * spacing", ""),
        ("not its own window", "* spacing", "* spacing * step"),
        ("latest step", "*= step", "= step"),
    ],
    "mean_loss": [
        ("ceiling", "-log_probabilities[", "-np.log(np.exp(log_probabilities) + 1e-10)["),
        ("infinite", "-log_probabilities[", "-np.log(np.exp(log_probabilities))["),
        ("the sum", "mean()", "sum()"),
        ("sign", "return -", "return "),
    ],
    "tiny_network": [
        ("The limit is 2,500", "Conv2D(12", "Conv2D(24"),
        (
            "used many times",
            "dense = [layers.Flatten(), layers.Dense(3), layers.Dense(10)]\n"
            "    return keras.Sequential([keras.Input((28, 28)), *dense]), keras.optimizers.Adam()",
        ),
    ],
    "cosine_rate": [
        ("below zero", "return peak * np.cos(np.pi * step / steps)"),
        ("rises", "1 +", "1 -"),
        ("twice the peak", " / 2", ""),
        ("straight line", "return peak * (1 - step / steps)"),
        ("quarter", "return peak * np.cos(np.pi / 2 * step / steps)"),
    ],
    "fold_batch_norm": [
        ("unchanged", "weights * scale", "weights"),
        ("`epsilon`", " + epsilon", ""),
        ("standard deviation", "np.sqrt", ""),
        ("`gamma`", "= gamma", "= 1"),
        ("old biases", "biases - mean", "-mean"),
        ("never take away", " - mean", ""),
        ("scaled too", ") * scale", ")"),
        ("comes last", "mean) * scale + beta", "mean + beta) * scale"),
    ],
    "pick_and_report": [
        ("chosen for", "data.test", "data.validation"),
        ("training images", "data.validation", "data.train"),
        ("worst", "max", "min"),
        (
            "another model's",
            "evaluate(winner, data.test).accuracy",
            "max(evaluate(m, data.test).accuracy for m in models)",
        ),
        ("one of `models`", "return winner", "return models.index(winner)"),
    ],
    "multiply_examples": [
        ("copies teach nothing", "return np.tile(images, (3, 1, 1)), np.tile(labels, 3)"),
        ("match its label", "return np.tile(images, (3, 1, 1)), np.repeat(labels, 3)"),
        ("from 0 to 255", "return images / 255, labels"),
        ("not 30,000", "return np.tile(images, (300, 1, 1)), np.tile(labels, 300)"),
        ("array of labels", "return np.tile(images, (3, 1, 1)), labels"),
    ],
    "transcribe": [
        ("compare a logit", "scipy.special.softmax(logits, axis=1)", "logits"),
        ("vanish", '"?"', '""'),
        ("add up to 1", ", axis=1", ""),
        (
            "overflows",
            "scipy.special.softmax(logits, axis=1)",
            "np.exp(logits) / np.exp(logits).sum(1)[:, None]",
        ),
        ("should be `4??7`", ">= least", ">= 0.8"),
        ("not list", '"".join', "list"),
    ],
    "digit_spans": [
        ("last column", "changes[1::2]", "changes[1::2] - 1"),
        ("too far to the left", "(axis=0), 1)", "(axis=0), (0, 1))"),
        ("right edge", "(axis=0), 1)", "(axis=0), (1, 0))", "True", "False"),
        ("left edge", "changes = np.f", "inked[1:3] &= not inked[1]; changes = np.f"),
    ],
    "label_images": [
        ("far above 255", "(images)", "(images * 255.0)"),
        ("swapped", "(images)", "(255 - images)"),
        ("shape (10,)", "axis=1", "axis=0"),
    ],
    "looks_like_digit": [
        ("turned away", "likeness(known_images[:1000])", "likeness(known_images[1000:2000])"),
        ("gets through: speckle", "return new_images.max(axis=(1, 2)) > 100"),
        ("not a score", " >= cut_off", ""),
    ],
}


@pytest.mark.filterwarnings("ignore:Mean of empty slice")
@pytest.mark.parametrize("name", EXERCISES)
def test_each_usual_wrong_answer_gets_its_own_message(name):
    verdicts = [judge(name, variant(name, *change)) for _, *change in WRONG[name]]
    for (words, *_), verdict in zip(WRONG[name], verdicts, strict=True):
        assert verdict.status == "wrong" and words in verdict.message, (words, verdict)
    assert len({verdict.message for verdict in verdicts}) == len(verdicts)


# Right answers that go another way, or return lists or tensors, or work in place.
ALSO_RIGHT = [
    (
        "to_idx",
        "sizes = np.array(array.shape, '>u4').view('u1')\n"
        "    return bytearray([0, 0, 8, array.ndim, *sizes, *array.flat])",
    ),
    ("mean_images", "return [images[labels == n].astype('f').mean(0) for n in range(classes)]"),
    (
        "shuffle_examples",
        "pairs = list(zip(images, labels)); rng.shuffle(pairs); return tuple(zip(*pairs))",
    ),
    (
        "top_k_accuracy",
        "return np.mean(tf.math.in_top_k(labels, logits.astype('f'), k))",
    ),
    (
        "deal_batches",
        "return [order[start",
        "return (list(order)[start",
        "batch_size)]",
        "batch_size))",
    ),
    ("nudged_gradient", "1e-5", "1e-3", "weights - nudge", "weights", "2e-5", "1e-3"),
    (
        "batch_loss",
        "return keras.losses.SparseCategoricalCrossentropy(True)(labels, x @ weights + biases)",
    ),
    (
        "sigmoid_network",
        "layers.Rescaling(1 / 255)",
        "layers.Rescaling(1 / 255, -0.13)",
        ', activation="sigmoid")',
        '), layers.Activation("sigmoid")',
    ),
    ("steady_weights", "return rng.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / inputs)"),
    (
        "momentum_step",
        "velocity *= momentum; velocity -= rate * gradient; weights += velocity\n"
        "    return [weights, velocity]",
    ),
    ("measure_accuracy", "model(images, training=False)", "predict(model, images)"),
    ("slash_filter", "return [[-1, -1, 1], [-1, 1, -1], [1, -1, -1]]"),
    (
        "mean_loss",
        "return tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))",
    ),
    ("cosine_rate", "return keras.optimizers.schedules.CosineDecay(peak, steps)(step)"),
    ("label_images", "return predict(model, images).argmax(axis=1).tolist()"),
]


@pytest.mark.parametrize("answer", ALSO_RIGHT, ids=lambda answer: answer[0])
def test_another_right_answer_passes(answer):
    verdict = judge(answer[0], variant(*answer))
    assert verdict.status == "right", verdict
