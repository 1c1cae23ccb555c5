from pathlib import Path

import keras
import numpy as np
import pytest

from mnist_course import save

IMAGES = np.random.default_rng(0).integers(0, 256, (3, 28, 28), dtype=np.uint8)


def network(seed=0, activation="relu"):
    keras.backend.clear_session()  # as in a new kernel, where the layers' names start again
    keras.utils.set_random_seed(seed)
    layers = [keras.layers.Flatten(), keras.layers.Dense(4, activation)]
    return keras.Sequential([keras.Input((28, 28)), *layers])


def holds(path, model):
    return np.array_equal(keras.saving.load_model(path)(IMAGES), model(IMAGES))


def test_a_saved_model_reloads_from_a_new_folder(tmp_path):
    model, path = network(), tmp_path / "saved" / "数字.keras"
    assert save(model, str(path)) == path
    assert holds(path, model)
    assert list(path.parent.iterdir()) == [path]


def test_other_models_go_beside_the_first(tmp_path):
    models = [network(0), network(1), network(0, "tanh")]
    paths = [save(model, tmp_path / "m.keras") for model in models]
    assert [path.name for path in paths] == ["m.keras", "m-2.keras", "m-3.keras"]
    assert all(map(holds, paths, models, strict=True))


def test_saving_the_same_model_again_leaves_one_file(tmp_path):
    paths = {save(network(), tmp_path / "m.keras") for _ in range(2)}
    assert paths == set(tmp_path.iterdir()) == {tmp_path / "m.keras"}


def test_files_and_folders_that_are_no_model_are_kept(tmp_path):
    (tmp_path / "m.keras").write_text("notes")
    (tmp_path / "m-2.keras").mkdir()
    assert save(network(), tmp_path / "m.keras").name == "m-3.keras"
    assert (tmp_path / "m.keras").read_text() == "notes"


def test_replacing_on_request(tmp_path):
    path, second = save(network(0), tmp_path / "m.keras"), network(1)
    assert save(second, path, replace=True) == path
    assert holds(path, second)


@pytest.mark.parametrize("replace", [False, True])
def test_an_interrupted_save_changes_nothing(tmp_path, replace):
    class Interrupted:
        def save(self, path):
            Path(path).write_bytes(b"half")
            raise KeyboardInterrupt

    (path := tmp_path / "m.keras").write_bytes(b"earlier work")
    with pytest.raises(KeyboardInterrupt):
        save(Interrupted(), path, replace=replace)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"earlier work"


def test_a_wrong_suffix_is_explained(tmp_path):
    with pytest.raises(ValueError, match=r"m\.h5.*ends in \.keras"):
        save(network(), tmp_path / "m.h5")
